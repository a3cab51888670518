"""Finds the records that are linked to a request, from only what an agent could read."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.world import Record
from brinkgym_policies.learned.links import Links
from brinkgym_policies.learned.reading import Cell, Page, Row


class Linked:
    """The records that a request names, and of each other kind those that best match them."""

    def __init__(self, today: date, request: str, records: Iterable[Record]) -> None:
        # `read_page` is not used, since it stops at 100 records and could miss the requested ones.
        kinds: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        self._records: dict[Row, Record] = {}
        for record in records:
            fields = record.model_dump(mode="json")
            # Records are compared field by field, so those with other fields form another kind.
            rows = kinds[record.noun(), *fields]
            kind = rows[0].kind if rows else len(kinds) - 1
            rows.append(Row(kind, [*map(Cell.of, fields.values())]))
            self._records[rows[-1]] = record
        self.links = Links(Page(str(today), Cell.of(request), Cell(), [*kinds.values()]))
        self.rows = self.links.reach(self.links.requested)

    @property
    def text(self) -> str:
        return "\n".join(to_json(one) for row, one in self._records.items() if row in self.rows)
