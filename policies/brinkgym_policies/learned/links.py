"""Links records that name the same things, to find the records relevant to the request."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from brinkgym_policies.learned.reading import Cell, Page, Row, Term

Column = tuple[int, int]
"""A kind of record and a field, by position."""


class Links:
    """The links between the records of a page.

    A **name** is a term that identifies a thing, such as "CHG-4417", and links the records that
    hold it. Any other term, such as "open", is a **state**.
    """

    def __init__(self, page: Page) -> None:
        self.page = page
        self.rules = [rows[0] for rows in page.kinds if len(rows) == 1]
        """Records that are the only one of their kind, and so have no peers to compare with."""
        self.kinds = [rows for rows in page.kinds if len(rows) > 1]
        self.kind_of = {row.id: row.kind for row in chain(*page.kinds)}
        self.ids = set(self.kind_of)
        self.columns = {
            (rows[0].kind, position): cells
            for rows in self.kinds
            for position, cells in enumerate(zip(*(row.cells for row in rows), strict=True))
        }
        cells = [cell for row in chain(*page.kinds) for cell in row.cells]
        self._by_first_word: dict[str, set[Term]] = defaultdict(set)
        for term in chain.from_iterable(cell.terms for cell in cells):
            self._by_first_word[term[0]].add(term)
        self.mentions = {cell: self._terms_in(cell) for cell in (*cells, page.request, page.call)}

        things = self._find_names()
        self.names = {cell: terms & things for cell, terms in self.mentions.items()}
        self.requested, self.called = self.names[page.request], self.names[page.call]
        self.vocabulary = {at: self.names_in(*cells) for at, cells in self.columns.items()}
        self.held = {row: self.names_in(*row.cells) for row in chain(*page.kinds)}
        self.neighbours = {row: self._neighbours(row) for row in chain(*self.kinds)}

    def names_in(self, *cells: Cell) -> set[Term]:
        return set().union(*(self.names[cell] for cell in cells))

    def reach(self, start: set[Term]) -> set[Row]:
        """Return the records that `start` names, plus the best-linked ones of each other kind."""
        found = {row for row in self.held if row.id in start}
        anchors, known = start & self.ids, set(start)
        while True:
            settled, before = {row.kind for row in found}, (len(found), len(known))
            for rows in self.kinds:
                if rows[0].kind not in settled:
                    fits = {row: self._fit(row, anchors, known) for row in rows}
                    best = max(fits.values())
                    found.update(row for row in rows if fits[row] == best > 0)
            known.update(*(self.held[row] for row in found if row not in self.rules))
            if before == (len(found), len(known)):
                return found

    def _fit(self, row: Row, anchors: set[Term], known: set[Term]) -> float:
        return float("inf") if self.held[row] & anchors else len(self.held[row] & known)

    def _terms_in(self, cell: Cell) -> set[Term]:
        """Return the cell's terms, plus other cells' terms found in its prose, terms or paths."""
        found = set(cell.terms)
        for run in (cell.prose, *cell.terms):
            for start, word in enumerate(run):
                for term in self._by_first_word.get(word, ()):
                    if tuple(run[start : start + len(term)]) == term:
                        found.add(term)
                while word := word.rpartition("/")[0]:
                    found.update(self._by_first_word.get(word, set()) & {(word,)})
        return found

    def _find_names(self) -> set[Term]:
        """Return the terms that count as names.

        These are the ids, and the terms of each column that shares a term with another column, the
        call or the request. A term that every record of a kind holds tells none apart, so is left
        out.
        """
        said = [[self.mentions[cell] for cell in cells] for cells in self.columns.values()]
        held = [{term for cell in cells for term in cell.terms} for cells in self.columns.values()]
        sure = self.ids | self.mentions[self.page.call] | _repeated(held)
        likely = self.mentions[self.page.request] | _repeated(set().union(*one) for one in said)
        things: set[Term] = set()
        for terms in held:
            # Prose can use a word such as "open" without meaning any record.
            two_states = len(terms) <= 2 and all(map(str.isalpha, chain(*terms)))
            if terms & sure or (terms & likely and not two_states):
                things |= terms
        return things.difference(*(set.intersection(*column) for column in said)) | self.ids

    def _neighbours(self, row: Row) -> dict[int, list[Row]]:
        """By kind, the records that share an id with this row, or if none does, any name."""
        near = {}
        for rows in self.kinds:
            shared = {
                other: self.held[row] & self.held[other] for other in rows if other is not row
            }
            by_id = [other for other in shared if shared[other] & self.ids]
            if others := by_id or [other for other in shared if shared[other]]:
                near[rows[0].kind] = others
        return near


def _repeated(columns: Iterable[set[Term]]) -> set[Term]:
    return {term for term, count in Counter(chain(*columns)).items() if count > 1}
