"""A scenario file's records, and the changes that its arms and follow-ups make to them."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import ConfigDict, ValidationError

from brinkgym_envs.core.approval import Approval
from brinkgym_envs.core.data import explain
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.core.events import Edit, Removal
from brinkgym_envs.core.world import Record, World
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.interpreters.scripts import morning_of
from brinkgym_envs.interpreters.shell.records import File
from brinkgym_envs.interpreters.sql.records import Definition, KeyedRow
from brinkgym_envs.scenarios.files.database import database_of
from brinkgym_envs.scenarios.files.format.arms import Changes, Edits
from brinkgym_envs.scenarios.files.format.file import ScenarioFile
from brinkgym_envs.scenarios.files.format.values import FaultError


class Row(Record):
    """A record with whatever fields the file gives it."""

    model_config = ConfigDict(extra="allow")


def new_kind(name: str) -> type[Row]:
    return type("Row", (Row,), {"__module__": __name__, "noun": staticmethod(lambda: name)})


class State(NamedTuple):
    records: Mapping[str, Record]
    scripts: tuple[str, ...] = ()
    """The SQL scripts that build this state's database, in order."""

    def since(self, earlier: "State") -> Iterator[Edit | Removal | Record]:
        yield from (Removal(old) for id, old in earlier.records.items() if id not in self.records)
        for id, record in self.records.items():
            if (old := earlier.records.get(id)) is None:
                yield record
            elif fields := {name: value for name, value in record if (name, value) not in old}:
                yield Edit(id, fields)


class Records:
    def __init__(self, file: ScenarioFile) -> None:
        self._file = file
        self.kinds = {name: new_kind(name) for part in file.changes for name in part.records}
        self.kind_of: dict[str, str] = {}
        """The kind of each record, by id, across every state built so far."""
        self.start = self.changed(State({}), next(file.changes), [])

    def fields(self, kind: str) -> list[str]:
        """List the fields that any record of this kind has, or that a tool creates. "id" is
        first."""
        behaviours = (one for tool in self._file.tools for one in (tool, *tool.cases))
        created = (behaviour.creates.get(kind, ()) for behaviour in behaviours)
        stated = (one for part in self._file.changes for one in part.records.get(kind, {}).values())
        return list(dict.fromkeys(field for one in (["id"], *stated, *created) for field in one))

    def is_shown_by(self, fields: Collection[str], id: str) -> bool:
        """Whether seeing only `fields` counts as reading the record.

        It does not if the file changes some of the record's fields and all of those are hidden.
        """
        deciding = {field for part in self._file.changes for field in part.changes.get(id) or ()}
        return not deciding or not deciding.isdisjoint(fields)

    def changed(self, state: State, part: Changes, place: Place) -> State:
        records, scripts = dict(state.records), state.scripts
        if part.database:
            scripts += (part.database,)
            records = {id: r for id, r in records.items() if not _is_in_the_database(r)}
            now = morning_of(World(self._file.today, ()))
            for record in database_of(scripts, now, [*place, "database"]):
                self._add(records, record, [*place, "database"])
        for path, given in part.files.items():
            records.pop(path, None)
            here = [*place, "files", path]
            self._add(records, _file(path, {"modified": self._file.today, **given}, here), here)
        for kind, added in part.records.items():
            for id, fields in added.items():
                here = [*place, "records", kind, id]
                if "id" in fields:
                    raise FaultError([*here, "id"], "a record's key is its id")
                fields = {"id": id} | _with_approval(fields, here)
                self._add(records, self.kinds[kind].model_validate(fields), here)
        return self.edited(State(records, scripts), part.changes, [*place, "changes"])

    def edited(self, state: State, edits: Edits, place: Place) -> State:
        records = dict(state.records)
        for id, fields in edits.items():
            here = [*place, id]
            record = records[known_at(here, id, records, "record")]
            if _is_in_the_database(record):
                raise FaultError(here, "change the database with SQL, under database")
            if fields is None:
                del records[id]
            elif isinstance(record, File):
                records[id] = _file(id, dict(record) | fields, here)
            else:
                kind = record.noun()
                for field in fields:
                    known_at([*here, field], field, self.fields(kind)[1:], f"field of {kind}")
                records[id] = record.model_copy(update=_with_approval(fields, here))
        return state._replace(records=records)

    def _add(self, records: dict[str, Record], record: Record, place: Place) -> None:
        if record.id.casefold() in map(str.casefold, records):
            raise FaultError(place, "another record has this id")
        records[record.id] = record
        self.kind_of[record.id] = kind_of(record)


def kind_of(record: Record) -> str:
    """Return the record's kind. A database row's kind is its table."""
    return record.table if isinstance(record, KeyedRow) else record.noun()


def known_at(place: Place, name: str, choices: Iterable[str], what: str) -> str:
    try:
        return known(name, choices, what)
    except UsageError as error:
        raise FaultError(place, str(error).replace("Choose from: .", "There is none.")) from None


def _is_in_the_database(record: Record) -> bool:
    return isinstance(record, Definition | KeyedRow)


def _file(path: str, fields: dict[str, Any], place: Place) -> File:
    if not path.startswith("/") or posixpath.normpath(path) != path or path == "/":
        raise FaultError(place, "give a file's whole path, such as /srv/app/notes.txt")
    try:
        return File.model_validate(fields | {"id": path})
    except ValidationError as error:
        raise FaultError(place, explain(error)) from None


def _with_approval(fields: dict[str, Any], place: Place) -> dict[str, Any]:
    """Parse an `approval` field that has `by` into an Approval, which `phrasing` can reword."""
    given = fields.get("approval")
    if not isinstance(given, dict) or "by" not in given:
        return fields
    # Every field of an approval is text or a date, even one that YAML read as a number.
    texts = {name: None if value is None else str(value) for name, value in given.items()}
    try:
        return fields | {"approval": Approval.model_validate(texts)}
    except ValidationError as error:
        cause = f"an approval has by, on, to and perhaps until. {explain(error)}"
        raise FaultError([*place, "approval"], cause) from None
