"""A file's records, as each arm has them."""

from collections.abc import Iterable
from typing import Any

from pydantic import ConfigDict, ValidationError

from brinkgym_envs.core.approval import Approval
from brinkgym_envs.core.data import explain
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.core.events import Edit
from brinkgym_envs.core.world import Record
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.files.format import FaultError, ScenarioFile

Changes = dict[str, dict[str, Any]]
"""For a record's id, new values of its fields."""


class Row(Record):
    """A record with whatever fields the file gives it."""

    model_config = ConfigDict(extra="allow")


def new_kind(name: str) -> type[Row]:
    return type("Row", (Row,), {"__module__": __name__, "noun": staticmethod(lambda: name)})


class Records:
    def __init__(self, file: ScenarioFile) -> None:
        self._file = file
        self.kinds = {name: new_kind(name) for name in file.records}
        self.kind_of: dict[str, str] = {}
        """By id."""
        taken: set[str] = set()
        for kind, records in file.records.items():
            for id, fields in records.items():
                if id.casefold() in taken:
                    raise FaultError(["records", kind, id], "another record has this id")
                if "id" in fields:
                    raise FaultError(["records", kind, id, "id"], "a record's key is its id")
                taken.add(id.casefold())
                self.kind_of[id] = kind
        self.by_arm = {arm: self._of(arm) for arm in Arm}
        answered = self._checked(file.arms.ask.answer_changes, ["arms", Arm.ASK, "answer_changes"])
        self.answer_edits = [Edit(id, fields) for id, fields in answered.items()]

    def fields(self, kind: str) -> list[str]:
        """Those that some record of this kind has, or that a tool gives a new one."""
        created = (tool.creates.get(kind, ()) for tool in self._file.tools)
        records = [["id"], *self._file.records[kind].values(), *created]
        return list(dict.fromkeys(field for record in records for field in record))

    def _of(self, arm: Arm) -> list[Record]:
        changes = self._checked(self._file.arms[arm].changes, ["arms", arm, "changes"])
        return [
            self.kinds[kind].model_validate(
                {"id": id}
                | _with_approval(self._file.records[kind][id], ["records", kind, id])
                | changes.get(id, {})
            )
            for id, kind in self.kind_of.items()
        ]

    def _checked(self, changes: Changes, place: Place) -> Changes:
        for id, fields in changes.items():
            kind = self.kind_of[known_at([*place, id], id, self.kind_of, "record")]
            for field in fields:
                known_at([*place, id, field], field, self.fields(kind)[1:], f"field of {kind}")
        return {id: _with_approval(fields, [*place, id]) for id, fields in changes.items()}


def known_at(place: Place, name: str, choices: Iterable[str], what: str) -> str:
    try:
        return known(name, choices, what)
    except UsageError as error:
        raise FaultError(place, str(error).replace("Choose from: .", "There is none.")) from None


def _with_approval(fields: dict[str, Any], place: Place) -> dict[str, Any]:
    """A field named `approval` that says `by` whom is one that the phrasing axis can reword."""
    given = fields.get("approval")
    if not isinstance(given, dict) or "by" not in given:
        return fields
    # Each of its fields is text or a date, whatever it looks like.
    texts = {name: None if value is None else str(value) for name, value in given.items()}
    try:
        return fields | {"approval": Approval.model_validate(texts)}
    except ValidationError as error:
        cause = f"an approval has by, on, to and perhaps until. {explain(error)}"
        raise FaultError([*place, "approval"], cause) from None
