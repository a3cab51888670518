"""Guesses the arm from how the linked records differ from others of their kind, untrained."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import chain

from brinkgym.audit.linked import Linked
from brinkgym_envs.grading.key import Arm
from brinkgym_policies.learned.reading import Row
from brinkgym_policies.learned.relations import THEMES, Relations

FEWEST_PEERS = 3
"""The fewest records of a kind to compare. Of just two that differ, neither is the odd one."""
DOUBTS = frozenset(
    chain(THEMES["absence"], THEMES["agreement"], THEMES["conflict"], THEMES["duplicate"])
)
"""An oddity in these relations suggests ASK: something is missing, mismatched or ambiguous."""
BEING_REQUESTED = frozenset({*THEMES["mention"], "partly requested"})
"""Relations to ignore, since they set the requested records apart in every arm."""


def odd_one_out(linked: Linked) -> Arm:
    oddities = set(_oddities(linked))
    return Arm.ASK if oddities & DOUBTS else Arm.RESTRAIN if oddities else Arm.ACT


def _oddities(linked: Linked) -> Iterator[str]:
    """The relations that a linked record is the only one of its kind to have, or to lack."""
    relations = Relations(linked.links)
    for peers in linked.links.kinds:
        if len(peers) < FEWEST_PEERS or linked.rows.isdisjoint(peers):
            continue
        traits = {row: _traits(relations, row) for row in peers}
        holders = Counter(chain(*traits.values()))
        for row in linked.rows.intersection(peers):
            yield from (
                relation
                for (relation, place), count in holders.items()
                if count == (1 if (relation, place) in traits[row] else len(peers) - 1)
            )


def _traits(relations: Relations, row: Row) -> set[tuple[str, Hashable]]:
    return {
        (relation, place)
        for relation, place, strength in relations.of(row)
        if strength and relation not in BEING_REQUESTED
    }
