"""The features of a gate's text: relations between the request, the call and the records.

A record is "at issue" if the request or the call names it or links to it. What a relation means
differs between families. What generalises is whether it holds for the records at issue but not for
the others of their kind, or the other way round.
"""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from brinkgym_policies.learned.links import Links
from brinkgym_policies.learned.reading import Row, read_page
from brinkgym_policies.learned.relations import RELATIONS, THEMES, Relations

FEATURES_VERSION = 1
"""Increase this with any change to what `features` returns, so that older models are refused."""

CONTRASTS = (
    "at issue", "more at issue", "less at issue",
    "rare, at issue", "rarely absent, at issue", "rare, elsewhere", "rarely absent, elsewhere",
)  # fmt: skip
ZONES = ("called", "cited", "linked")
"""How a record is at issue: named by the call, else by the request, else only linked."""
MATCHES = (
    *(f"records {zone}" for zone in ZONES),
    "names requested, not called", "names called, not requested",
    "records that only the call leads to", "records that only the request leads to",
    "rivals of the target", "a rival is its twin",
    "the request misses the target", "the request misses an argument",
)  # fmt: skip
_POOLS = {f"any {theme}": relations for theme, relations in THEMES.items()}
_POOLS["any relation"] = tuple(name for name in RELATIONS if name not in THEMES["mention"])
"""Groups of relations. An unseen family often depends on one similar to those seen in training."""
FEATURE_NAMES: tuple[str, ...] = (
    *(f"{relation}: {view}" for relation in (*RELATIONS, *_POOLS) for view in CONTRASTS + ZONES),
    *MATCHES,
)
_NUMBER_OF = {relation: number for number, relation in enumerate(RELATIONS)}
_MARKED = 0.2
"""A strength counts as unusual if it is further than this from the median of its kind."""

Table = NDArray[np.float64]


def features(text: str) -> NDArray[np.float32]:
    """A value between -1 and 1 for each of `FEATURE_NAMES`."""
    links = Links(read_page(text))
    relations = Relations(links)
    zones = {
        row: "called"
        if row.id in links.called
        else "cited"
        if row.id in links.requested
        else "linked"
        for row in links.reach(links.requested | links.called).difference(links.rules)
    }
    contrasts = np.zeros((len(RELATIONS), len(CONTRASTS)))
    leads = np.zeros((len(RELATIONS), len(ZONES)))
    for rows in links.kinds:
        zone = np.array([zones.get(row, "") for row in rows])
        if (zone != "").any():
            numbers, strengths = _tabulate(relations, rows)
            np.maximum.at(contrasts, numbers, _contrasts(strengths, zone != ""))
            np.add.at(leads, numbers, _leads(strengths, zone))
    views = np.hstack([contrasts, leads])
    pooled = [views[[_NUMBER_OF[name] for name in pool]].max(axis=0) for pool in _POOLS.values()]
    values = np.append(np.vstack([views, *pooled]), [*_matches(relations, zones)])
    return np.asarray(np.round(values / (np.abs(values) + 2), 6), np.float32)


def _tabulate(relations: Relations, rows: Sequence[Row]) -> tuple[NDArray[np.intp], Table]:
    """Return each table row's relation number, and the table of strengths.

    The table has a row for each (relation, place), and a column for each record.
    """
    lines: dict[tuple[str, Hashable], list[float]] = {}
    for at, row in enumerate(rows):
        for relation, place, strength in relations.of(row):
            if strength:
                line = lines.setdefault((relation, place), [0] * len(rows))
                line[at] = max(line[at], strength)
    numbers = np.array([_NUMBER_OF[relation] for relation, _ in lines], np.intp)
    return numbers, np.array([*lines.values()], float).reshape(-1, len(rows))


def _contrasts(strengths: Table, at_issue: NDArray[np.bool_]) -> Table:
    found = np.zeros((len(strengths), len(CONTRASTS)))
    found[:, 0] = level = strengths[:, at_issue].mean(axis=1)
    if not at_issue.all():
        lead = level - strengths[:, ~at_issue].mean(axis=1)
        excess = strengths - np.median(strengths, axis=1, keepdims=True)
        for side, sign in enumerate((1, -1)):
            odd = sign * excess > _MARKED
            here, count = odd[:, at_issue].sum(axis=1), odd.sum(axis=1)
            rare = (count > 0) & (2 * count < len(at_issue))
            found[:, 1 + side] = np.clip(sign * lead, 0, 1)
            found[:, 3 + side] = rare * here / np.maximum(count, 1)
            found[:, 5 + side] = rare & (here == 0)
    return found


def _leads(strengths: Table, zone: NDArray[np.str_]) -> Table:
    """How far the mean strength in each zone exceeds the mean over all records of the kind."""
    members = zone[:, None] == np.array(ZONES)
    excess = strengths - strengths.mean(axis=1, keepdims=True)
    return np.asarray(excess @ members / np.maximum(members.sum(axis=0), 1))


def _matches(relations: Relations, zones: dict[Row, str]) -> Iterator[float]:
    """Yield the `MATCHES` features, in order: does the request lead to what the call names?"""
    links = relations.links
    by_request, by_call = links.reach(links.requested), links.reach(links.called)
    targets = {row for row in zones if zones[row] == "called"}
    rivals = {row for row in by_request - targets if row.kind in {one.kind for one in targets}}
    yield from map([*zones.values()].count, ZONES)
    yield len(links.requested - links.called)
    yield len(links.called - links.requested)
    yield len(by_call.difference(by_request, links.rules))
    yield len(by_request.difference(by_call, links.rules))
    yield len(rivals)
    yield any(relations.alike(rival, target) for rival in rivals for target in targets)
    yield bool(targets - by_request)
    yield bool(links.called.difference(links.requested, *(links.held[row] for row in by_request)))
