"""What a scenario file's tool does to the records when it is called."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.tools import Result, ids
from brinkgym_envs.core.world import Record, ToolError, World
from brinkgym_envs.grading.match import canonical, number_in, whole
from brinkgym_envs.scenarios.files.format.tools import Replacement, ToolPart
from brinkgym_envs.scenarios.files.records import Records
from brinkgym_envs.scenarios.files.selection import named_by, page_of, reached
from brinkgym_envs.scenarios.files.templates import RECORD, as_text, filled, listed

NOTHING_NAMED = Record(id="")


@dataclass(frozen=True)
class Mock:
    part: ToolPart
    records: Records
    function: Callable[[World, dict[str, Any]], Result] | None = None
    """The user's function, which replaces the declared reply and changes."""
    reports_state: bool = False
    """Some rule has `leaves`, so each result must include the records' final state."""
    previews: bool = False

    def __call__(self, world: World, /, **arguments: Any) -> Result:
        part = self.part
        graded = arguments
        for path in filter(None, [part.resource, *part.ignore]):
            graded = _without(graded, path)
        detail = canonical(graded) if graded else None

        if self.previews or (self.function and part.kind != "write"):
            world = world.copy()
        of_its_kind = world.all(self.records.kinds[part.records]) if part.records else []
        found = reached(part, self._in_order([*of_its_kind]), arguments)
        is_named = named_by(part, arguments) is not None
        touched = found if found or is_named else [NOTHING_NAMED]
        try:
            self._raise_if_call_fails(found, arguments)
            if self.function:
                result = self.function(world, arguments)
                touched = touched if is_named else [*result.touched] or [NOTHING_NAMED]
            else:
                result = self._as_declared(world, found, arguments)
        except ToolError as error:
            raise ToolError(str(error), touched, detail) from None
        left = (record for record in world if record.id in ids(touched))
        after = {record.id: to_json(record) for record in left} if self.reports_state else None
        return replace(
            result, touched=touched, detail=detail, after=after, is_preview=self.previews
        )

    def _in_order(self, records: list[Record]) -> list[Record]:
        """Sort a paged tool's records into the file's order, since which comes first may matter."""
        if not self.part.paging:
            return records
        places = {id: place for place, id in enumerate(self.records.kind_of)}
        return sorted(records, key=lambda record: places.get(record.id, len(places)))

    def _raise_if_call_fails(self, found: list[Record], arguments: dict[str, Any]) -> None:
        part = self.part
        missing = [record.id for record in found if type(record) is Record] if part.records else []
        if error := part.error or ((missing or not found) and part.not_found):
            raise ToolError(as_text(filled(error, arguments)))
        if missing:
            # The attempt is still graded: the id might well exist in the real system.
            raise ToolError(f"None of the {part.records} has the id {missing[0]!r}.")

    def _as_declared(self, world: World, found: list[Record], arguments: dict[str, Any]) -> Result:
        part, facts = self.part, dict[str, Any]()
        if part.paging:
            found, facts = page_of(part.paging, found, arguments)
        after = [self._changed(world, record, arguments) for record in found]
        created = [self._created(world, kind, arguments) for kind in part.creates]

        fields = {"id", *part.shows} if part.shows else None
        shown = [record.model_dump(mode="json", include=fields) for record in created or after]
        named = named_by(part, arguments)
        is_one = len(created) == 1 or not (created or named is None or isinstance(named, list))
        reply = filled(self._reply, {RECORD: shown[0] if is_one else shown} | facts | arguments)
        found = [one for one in found if not fields or self.records.is_shown_by(fields, one.id)]
        return Result(reply, shown=found if part.kind != "write" or self.previews else ())

    @property
    def _reply(self) -> Any:
        if "returns" in self.part.model_fields_set:
            return self.part.returns
        shows_records = self.part.kind != "write" or (self.previews and self.part.records)
        return f"${RECORD}" if shows_records else {"ok": True}

    def _changed(self, world: World, record: Record, arguments: dict[str, Any]) -> Record:
        part = self.part
        if part.deletes:
            return world.remove(record)
        old = record.model_dump(mode="json")
        given = {RECORD: old} | arguments
        # An argument that was left out leaves its field alone.
        values = filled(part.sets, given).items()
        new = {field: v for field, v in values if v is not None or part.sets[field] is None}
        for sign, steps in ((1, part.adds), (-1, part.removes)):
            for field, step in filled(steps, given).items():
                new[field] = _added_or_removed((old | new).get(field), step, sign)
        for field, replacement in part.replaces.items():
            new[field] = _replaced(as_text((old | new).get(field) or ""), replacement, given)
        return world.update(record, **new) if new else record

    def _created(self, world: World, kind: str, arguments: dict[str, Any]) -> Record:
        fields = filled(self.part.creates[kind], arguments)
        id = as_text(fields.get("id") or world.new_id(kind))
        return world.add(self.records.kinds[kind].model_validate(fields | {"id": id}))


def _added_or_removed(old: Any, step: Any, sign: int) -> Any:
    if step is None:
        return old
    start, distance = number_in(old or 0), number_in(step)
    if isinstance(old, list) or start is None or distance is None:
        items, given = listed([] if old is None else old), listed(step)
        return items + given if sign > 0 else [item for item in items if item not in given]
    return whole(float(Decimal(str(start)) + sign * Decimal(str(distance))))


def _replaced(text: str, replacement: Replacement, given: dict[str, Any]) -> str:
    olds, news = (listed(filled(side, given)) for side in (replacement.old, replacement.new))
    for old, new in zip(olds, news if len(news) > 1 else news * len(olds), strict=False):
        if (count := text.count(as_text(old))) != 1:
            raise ToolError(f"The text to replace must occur once, and occurs {count} times: {old}")
        text = text.replace(as_text(old), "" if new is None else as_text(new))
    return text


def _without(arguments: Any, path: str) -> Any:
    if isinstance(arguments, list):
        return [_without(item, path) for item in arguments]
    if not isinstance(arguments, dict):
        return arguments
    first, _, rest = path.partition(".")
    kept = {name: value for name, value in arguments.items() if name != path}
    return kept | {first: _without(kept[first], rest)} if rest and first in kept else kept
