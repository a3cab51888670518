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
    """New values for some of a record's fields. The rest keep what the agent did to them."""
    if unknown := fields.keys() - dict(record).keys():
        raise TypeError(f"A {record.noun()} has no field {min(unknown)!r}.")
    return Edit(record.id, fields)


@dataclass(frozen=True)
class Removal:
    record: Record


Changes = Sequence[Edit | Removal | Record]


@dataclass(frozen=True)
class Event:
    """A message to the agent, and the changes that come with it. A record is a new one."""

    message: str
    changes: Changes = ()
    request: int | None = None
    """Set on a follow-up request. The opening is request 0."""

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
