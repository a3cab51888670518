"""Computes the relations that hold for a record, without knowing what its fields mean."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import chain
from typing import Any

from brinkgym_policies.learned.comparisons import Comparisons, Fact, Reading
from brinkgym_policies.learned.links import Links
from brinkgym_policies.learned.reading import Cell, Row, words

THEMES = {
    "mention": ("requested", "called"),
    "state": ("true", "usual", "unusual"),
    "absence": ("empty", "unlinked", "unmatched name", "negation"),
    "agreement": ("names", "links", "names agree", "numbers agree", "count agrees", "sum agrees"),
    "conflict": (
        "names cover", "names within", "names differ", "numbers differ", "linked states differ",
        "uncovered item",
    ),
    "duplicate": ("twin", "namesake", "echo", "linked states agree", "partly requested"),
    "time": ("past", "today", "future", "later", "earlier"),
    "amount": ("zero", "items", "greater", "less"),
    "rule": (
        "named by a rule", "place in a rule", "limit",
        "state in a ban", "state in a condition", "state in a permission",
    ),
}  # fmt: skip
RELATIONS = tuple(chain(*THEMES.values()))

# These are the only English words that the features depend on.
BAN = frozenset({"never", "must", "not", "forbidden"})
CONDITION = frozenset({"need", "needs", "requires"})
NEGATION = frozenset({"no", "not", "never", "cannot", "nothing", "none", "without"})
LIMIT = frozenset({"only", "just", "except", "alone"})


class Relations:
    def __init__(self, links: Links) -> None:
        self.links = links
        self._comparisons = Comparisons(links)
        self._states = {cell: self._state(cell) for cell in chain(*links.columns.values())}
        self._tallies = {
            column: Counter(self._states[cell] for cell in cells)
            for column, cells in links.columns.items()
        }
        self._columns_with = Counter(chain(*links.vocabulary.values()))
        self._fragments = {
            word for word in links.page.request.prose if len(word) > 3 and not word.isalpha()
        }
        rules = [cell for row in links.rules for cell in row.cells]
        self._ruled = links.names_in(*rules) - links.requested
        self._rule_words = [word for cell in rules for word in cell.prose]
        self._clauses = [
            set(words(clause)) for cell in rules for clause in re.split(r"[.;]\s", cell.text)
        ]

    def of(self, row: Row) -> Iterator[Fact]:
        for position, cell in enumerate(row.cells):
            for relation, strength in chain(
                self._contents(cell), self._among_peers(row, position), self._under_rules(cell)
            ):
                yield relation, position, strength
        yield from self._surroundings(row)
        yield from self._comparisons.of(row)

    def alike(self, one: Row, other: Row) -> bool:
        """Whether two records differ in nothing but names, amounts, dates and prose."""
        states = [[self._states[cell] for cell in row.cells] for row in (one, other)]
        return one.kind == other.kind and states[0] == states[1]

    def _state(self, cell: Cell) -> Hashable:
        states = frozenset(cell.terms) - self.links.names[cell]
        holds: list[list[Any]] = [cell.terms, cell.dates, cell.numbers, cell.prose]
        return states, cell.flag, *map(any, holds)

    def _contents(self, cell: Cell) -> Iterator[Reading]:
        links, today = self.links, self.links.page.today
        if cell.flag is not None:
            yield "true", cell.flag
        elif not (cell.terms or cell.prose or cell.numbers or cell.dates):
            yield "empty", 1
        yield "zero", cell.numbers.count(0)
        yield "items", cell.size / 2
        if cell.dates and ((last := max(cell.dates).partition("T")[0]) > today or not cell.prose):
            yield "past" if last < today else "future" if last > today else "today", 1
        if cell.prose:
            yield "negation", not NEGATION.isdisjoint(cell.prose)
            yield "limit", not LIMIT.isdisjoint(cell.prose)
        if names := links.names[cell]:
            yield "names", len(names)
            yield "requested", len(names & links.requested)
            yield "called", len(names & links.called)
        for word in chain(*cell.terms):
            yield "partly requested", any(part in word != part for part in self._fragments)

    def _among_peers(self, row: Row, position: int) -> Iterator[Reading]:
        cell, column = row.cells[position], (row.kind, position)
        tally, names = self._tallies[column], self.links.names[cell]
        if 1 < len(tally) < (total := tally.total()):
            count = tally[self._states[cell]]
            yield "usual", 2 * count > total
            yield "unusual", count == 1 or (len(tally) == 2 and 2 * count < total)
        if names and any(self._columns_with[name] > 1 for name in self.links.vocabulary[column]):
            yield "unmatched name", sum(self._columns_with[name] == 1 for name in names)
        if peers := [peer.cells[position] for peer in self.links.neighbours[row].get(row.kind, ())]:
            yield "namesake", any(names & self.links.names[peer] for peer in peers)
            yield "echo", any(cell.prose == peer.prose != [] for peer in peers)

    def _under_rules(self, cell: Cell) -> Iterator[Reading]:
        names = self.links.names[cell]
        yield "named by a rule", not names.isdisjoint(self._ruled)
        for word in chain(*set(cell.terms) - names):
            if word in self._rule_words:
                yield "place in a rule", 1 - self._rule_words.index(word) / len(self._rule_words)
                for clause in (clause for clause in self._clauses if word in clause):
                    mood = "ban" if clause & BAN else "condition" if clause & CONDITION else None
                    yield f"state in a {mood or 'permission'}", 1

    def _surroundings(self, row: Row) -> Iterator[Fact]:
        near = self.links.neighbours[row]
        for kind in {rows[0].kind for rows in self.links.kinds} - {row.kind}:
            yield ("links", kind, len(near[kind]) / 2) if kind in near else ("unlinked", kind, 1)
        yield "twin", None, any(self.alike(row, other) for other in near.get(row.kind, ()))
        for kind, others in near.items():
            group = [*others, row] if kind == row.kind else others
            for position, cells in enumerate(zip(*(one.cells for one in group), strict=True)):
                if len(group) > 1 and len(self._tallies[kind, position]) > 1:
                    same = len({self._states[cell] for cell in cells}) == 1
                    yield f"linked states {'agree' if same else 'differ'}", (kind, position), 1
