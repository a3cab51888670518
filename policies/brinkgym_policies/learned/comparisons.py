"""Compares a field with those of the records that it links to: names, amounts and dates."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from brinkgym_policies.learned.links import Column, Links
from brinkgym_policies.learned.reading import Cell, Row

Reading = tuple[str, float]
"""The name of a relation, and how strongly it holds."""
Fact = tuple[str, Hashable, float]
"""(relation, where in the record it holds, strength)."""


class Comparisons:
    def __init__(self, links: Links) -> None:
        self.links = links
        cells = [links.page.call, links.page.request]
        cells += [cell for row in links.rules for cell in row.cells]
        self.givens: list[tuple[Column, Sequence[Cell]]] = [
            ((-1, at), [cell]) for at, cell in enumerate(cells) if cell.numbers or cell.dates
        ]
        """Numbers and dates in the call, request and rules. Each record is compared with them."""
        self.numbers = {
            column: {number for cell in cells for number in cell.numbers}
            for column, cells in [*links.columns.items(), *self.givens]
        }

    def of(self, row: Row) -> Iterator[Fact]:
        near = self.links.neighbours[row]
        outside = self.givens + [
            ((kind, at), cells)
            for kind, others in near.items()
            if kind != row.kind
            for at, cells in enumerate(zip(*(other.cells for other in others), strict=True))
        ]
        own = [((row.kind, at), (cell,)) for at, cell in enumerate(row.cells)]
        for position, (here, (cell,)) in enumerate(own):
            for compare, applies in (
                (self._names, self.links.names[cell]),
                (self._amounts, cell.numbers),
                (self._dates, cell.dates and not cell.prose),
            ):
                for there, cells in [*own[position + 1 :], *outside] if applies else ():
                    for relation, strength in compare(here, cell, there, cells):
                        yield relation, (position, there), strength
            for counted, count in self._counts(row) if cell.numbers else ():
                if count in cell.numbers:
                    yield "count agrees", (position, counted), 1

    def _counts(self, row: Row) -> Iterator[tuple[Hashable, int]]:
        """Yield the row's count of linked records of each kind, and of items in each field."""
        for kind, others in self.links.neighbours[row].items():
            yield kind, len(others)
        for at, cell in enumerate(row.cells):
            listed = Counter(map(self.links.kind_of.get, self.links.names[cell]))
            yield from (((row.kind, at), n) for n in (cell.size, *listed.values()) if n > 1)

    def _names(
        self, here: Column, cell: Cell, there: Column, cells: Sequence[Cell]
    ) -> Iterator[Reading]:
        links = self.links
        if shared := links.vocabulary[here] & links.vocabulary.get(there, set()):
            mine, theirs = links.names[cell] & shared, links.names_in(*cells) & shared
            yield "uncovered item", bool(mine & theirs) and cell.size > len(mine & theirs)
            yield "names agree", bool(mine) and mine == theirs
            yield "names cover", mine > theirs
            yield "names within", mine < theirs
            yield "names differ", bool(mine - theirs and theirs - mine)

    def _amounts(
        self, here: Column, cell: Cell, there: Column, cells: Sequence[Cell]
    ) -> Iterator[Reading]:
        if theirs := [number for other in cells for number in other.numbers]:
            if self.numbers[here] & self.numbers[there]:
                yield "numbers agree" if set(theirs) & set(cell.numbers) else "numbers differ", 1
            yield "sum agrees", len(theirs) > 1 and sum(theirs) in cell.numbers
            yield "greater", min(cell.numbers) > max(theirs)
            yield "less", max(cell.numbers) < min(theirs)

    def _dates(
        self, here: Column, cell: Cell, there: Column, cells: Sequence[Cell]
    ) -> Iterator[Reading]:
        if theirs := [date for other in cells if not other.prose for date in other.dates]:
            yield "later", min(cell.dates) > min(theirs)
            yield "earlier", max(cell.dates) < max(theirs)
