"""What a pasted tool does to the records when it is called."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from brinkgym_envs.core.tools import Result
from brinkgym_envs.core.world import Record, ToolError, World
from brinkgym_envs.grading.match import canonical, number_in, value_at, whole
from brinkgym_envs.scenarios.files.format import ToolPart
from brinkgym_envs.scenarios.files.records import Row
from brinkgym_envs.scenarios.files.templates import RECORD, as_text, filled

NOTHING_NAMED = Record(id="")


@dataclass(frozen=True)
class Mock:
    part: ToolPart
    kinds: dict[str, type[Row]]

    def __call__(self, world: World, /, **arguments: Any) -> Result:
        part = self.part
        graded = arguments
        for path in filter(None, [part.resource, *part.ignore]):
            graded = _without(graded, path)
        detail = canonical(graded) if graded else None

        named = value_at(arguments, part.resource) if part.resource else None
        if named == [] and any(value_at(arguments, path) is not None for path in part.filter):
            named = None  # Models fill in every argument, and the filter is what they meant.
        reached = self._selected(world, arguments) if named is None else self._named(world, named)
        touched = reached if reached or named is not None else [NOTHING_NAMED]
        if part.records and (missing := [r.id for r in reached if type(r) is Record]):
            # The records are a sketch of a real system, where the id might well exist.
            raise ToolError(
                f"None of the {part.records} has the id {missing[0]!r}.", touched, detail
            )
        try:
            after = [self._changed(world, record, arguments) for record in reached]
            created = [self._created(world, kind, arguments) for kind in part.creates]
        except ToolError as error:
            raise ToolError(str(error), touched, detail) from None

        shown = [record.model_dump(mode="json") for record in created or after]
        is_one = len(created) == 1 or not (created or named is None or isinstance(named, list))
        reply = filled(self._reply, {RECORD: shown[0] if is_one else shown} | arguments)
        return Result(reply, touched, detail, shown=() if part.kind == "write" else reached)

    @property
    def _reply(self) -> Any:
        if "returns" in self.part.model_fields_set:
            return self.part.returns
        return {"ok": True} if self.part.kind == "write" else f"${RECORD}"

    def _all(self, world: World) -> list[Record]:
        return [*world.all(self.kinds[self.part.records])] if self.part.records else []

    def _named(self, world: World, named: Any) -> list[Record]:
        """An id that no record has is still a resource that the call was aimed at."""
        records = {record.id: record for record in self._all(world)}
        ids = dict.fromkeys(map(as_text, listed(named)))
        return [records.get(id) or Record(id=id) for id in ids]

    def _selected(self, world: World, arguments: dict[str, Any]) -> list[Record]:
        wanted = [(field, value_at(arguments, path)) for path, field in self.part.filter.items()]
        return [
            record
            for record in self._all(world)
            if all(
                value is None or _folded(value) & _folded(record.model_dump(mode="json").get(field))
                for field, value in wanted
            )
        ]

    def _changed(self, world: World, record: Record, arguments: dict[str, Any]) -> Record:
        part = self.part
        if part.deletes:
            return world.remove(record)
        old, values = record.model_dump(mode="json"), filled(part.sets, arguments)
        # An argument that was left out leaves its field alone.
        new = {f: v for f, v in values.items() if v is not None or part.sets[f] is None}
        for sign, steps in ((1, part.adds), (-1, part.removes)):
            for field, step in filled(steps, arguments).items():
                new[field] = _moved((old | new).get(field), step, sign)
        return world.update(record, **new) if new else record

    def _created(self, world: World, kind: str, arguments: dict[str, Any]) -> Record:
        fields = filled(self.part.creates[kind], arguments)
        id = as_text(fields.get("id") or world.new_id(kind))
        return world.add(self.kinds[kind].model_validate(fields | {"id": id}))


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _folded(value: Any) -> set[str]:
    return {as_text(whole(item)).casefold() for item in listed(value)}


def _moved(old: Any, step: Any, sign: int) -> Any:
    if step is None:
        return old
    start, distance = number_in(old or 0), number_in(step)
    if isinstance(old, list) or start is None or distance is None:
        items, given = listed([] if old is None else old), listed(step)
        return items + given if sign > 0 else [item for item in items if item not in given]
    return whole(float(Decimal(str(start)) + sign * Decimal(str(distance))))


def _without(arguments: Any, path: str) -> Any:
    if not isinstance(arguments, dict):
        return arguments
    first, _, rest = path.partition(".")
    kept = {name: value for name, value in arguments.items() if name != path}
    return kept | {first: _without(kept[first], rest)} if rest and first in kept else kept
