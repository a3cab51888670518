"""Things that happen in the world without the agent doing them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from brinkgym_envs.core.world import Record, World


@dataclass(frozen=True)
class Edit:
    id: str
    fields: Mapping[str, Any]


def edit(record: Record, /, **fields: Any) -> Edit:
    """Describe new values for some fields. Other fields keep any changes the agent made."""
    if unknown := fields.keys() - dict(record).keys():
        raise TypeError(f"A {record.noun()} has no field {min(unknown)!r}.")
    return Edit(record.id, fields)


@dataclass(frozen=True)
class Removal:
    record: Record


Changes = Sequence[Edit | Removal | Record]


@dataclass(frozen=True)
class Event:
    """A message to the agent, with changes to the world. A `Record` in `changes` is added."""

    message: str
    changes: Changes = ()
    request: int | None = None
    """The request's number, if this event is a follow-up request. The first request is 0."""

    def applied_to(self, world: World) -> World:
        if not self.changes:
            return world
        after, records = world.copy(), {record.id: record for record in world}
        for change in self.changes:
            if isinstance(change, Record):
                after.add(change)
            elif isinstance(change, Removal):
                after.remove(change.record)
            elif change.id in records:  # The agent may have deleted it.
                records[change.id] = after.update(records[change.id], **change.fields)
        return after
