"""Which records name the same things, and so which of them bear on the request."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain

from brinkgym_policies.learned.reading import Cell, Column, Page, Row, Term

ZONES = ("target", "cited", "linked", "sibling")
"""The call names it; the request does; it is the nearest of its kind to those; it is one more."""


@dataclass
class Links:
    requested: set[Term]
    called: set[Term]
    mentions: dict[Row, list[set[Term]]]
    """The terms in each field, whether alone or within prose."""
    names: dict[Row, set[Term]]
    """The terms that stand for things: ids, and whatever turns up in more than one place."""
    neighbours: dict[Row, list[Row]]
    zone: dict[Row, str]
    """Records that do not bear on the request have none."""
    rules: list[Row]
    """The only records of their kind."""


def link(page: Page) -> Links:
    rows = page.rows
    kinds: dict[int, list[Row]] = defaultdict(list)
    by_first_word: dict[str, set[Term]] = defaultdict(set)
    for row in rows:
        kinds[row.kind].append(row)
        for cell in row.cells:
            for term in cell.terms:
                by_first_word[term[0]].add(term)

    def terms_in(cell: Cell) -> set[Term]:
        found = set(cell.terms)
        for run in (cell.prose, *(term for term in cell.terms if len(term) > 1)):
            for start, word in enumerate(run):
                for term in by_first_word.get(word, ()):
                    if tuple(run[start : start + len(term)]) == term:
                        found.add(term)
        return found

    mentions = {row: [*map(terms_in, row.cells)] for row in rows}
    requested, called = terms_in(page.request), terms_in(page.call)
    rules = [own[0] for own in kinds.values() if len(own) == 1]

    places: dict[Term, set[Column]] = defaultdict(set)
    holders: dict[tuple[Term, Column], int] = defaultdict(int)
    for row in rows:
        for position, terms in enumerate(mentions[row] if row not in rules else ()):
            for term in terms:
                places[term].add((row.kind, position))
                holders[term, (row.kind, position)] += 1
    common = {term for (term, (kind, _)), count in holders.items() if count == len(kinds[kind])}
    ids = {row.id for row in rows}
    things = ({term for term in places if len(places[term]) > 1} | requested | called) - common
    things |= ids
    names = {row: things.intersection(chain(*mentions[row])) for row in rows}
    neighbours = {
        row: [other for other in rows if other is not row and names[row] & names[other]]
        for row in rows
    }

    zone = {row: "cited" for row in rows if row.id in requested}
    zone |= {row: "target" for row in rows if row.id in called}
    reached = (requested | called) & things
    strong = set(reached)
    while True:
        settled = {row.kind for row in zone}
        new = []
        for kind in kinds.keys() - settled:
            fit = {row: len(names[row] & strong) for row in kinds[kind]}
            if best := max(fit.values()):
                new += [row for row in fit if fit[row] >= (1 if called & ids else best)]
        zone |= dict.fromkeys(new, "linked")
        wider = strong.union(*(names[row] for row in zone if row not in rules))
        if not new and wider == strong:
            break
        strong = wider
    zone |= {row: "sibling" for row in rows if row not in zone and names[row] & strong}
    return Links(requested, called, mentions, names, neighbours, zone, rules)
