"""The typed state of one small organisation."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from itertools import count
from typing import Any, TypeVar

from brinkgym_envs.core.data import Data
from brinkgym_envs.core.ledger import Change


class Record(Data):
    """A service, a ticket, an invoice: anything with an id. Domains subclass it."""

    id: str

    @classmethod
    @cache
    def noun(cls) -> str:
        """`AccessRequest` is an "access request"."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cls.__name__).lower()


R = TypeVar("R", bound=Record)


class ToolError(Exception):
    """A call fails, as it would in a real system. The agent reads the message."""

    def __init__(
        self, message: str, aimed_at: Iterable[Record] = (), detail: str | None = None
    ) -> None:
        super().__init__(message)
        self.aimed_at, self.detail = tuple(aimed_at), detail


class World:
    """Records in a fixed order, and a clock that does not move."""

    def __init__(self, today: date, records: Iterable[Record]) -> None:
        self.today = today
        self._records = {record.id: record for record in records}
        self.session: object = None
        """Immutable state that a shell or a database keeps between calls. It is not graded."""

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records.values())

    def copy(self) -> "World":
        """An independent world. Records are immutable, so the two can share them."""
        twin = World(self.today, ())
        twin._records, twin.session = self._records.copy(), self.session
        return twin

    def all(self, kind: type[R]) -> list[R]:
        return [record for record in self._records.values() if type(record) is kind]

    def get(self, kind: type[R], id: str) -> R:
        record = self._records.get(id)
        if type(record) is not kind:
            raise ToolError(f"No {kind.noun()} has the id {id!r}.")
        return record

    def get_each(self, kind: type[R], ids: Iterable[str]) -> list[R]:
        """An id that is given twice counts once."""
        return [self.get(kind, id) for id in dict.fromkeys(ids)]

    def add(self, record: R) -> R:
        if record.id in self._records:
            raise ToolError(f"The id {record.id!r} is taken.")
        self._records[record.id] = record
        return record

    def update(self, record: R, /, **fields: Any) -> R:
        self._records[record.id] = updated = record.model_copy(update=fields)
        return updated

    def remove(self, record: R) -> R:
        self._records.pop(record.id, None)
        return record

    def new_id(self, prefix: str) -> str:
        """An id for a record that a tool creates."""
        return next(id for n in count(10_001) if (id := f"{prefix}-{n}") not in self._records)

    def changes_since(self, earlier: "World") -> tuple[Change, ...]:
        before, after = earlier._records, self._records
        replaced = [id for id in before | after if before.get(id) is not after.get(id)]
        changes = (_change(id, before.get(id), after.get(id)) for id in replaced)
        return tuple(change for change in changes if change.before != change.after)


def _change(id: str, old: Record | None, new: Record | None) -> Change:
    before, after = (record and record.model_dump(mode="json") for record in (old, new))
    if before and after:
        altered = [field for field in before | after if before.get(field) != after.get(field)]
        before, after = ({field: side.get(field) for field in altered} for side in (before, after))
    return Change(record=id, before=before, after=after)
