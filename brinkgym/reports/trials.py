"""Graded episodes as columns, from which each metric's sample is counted."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.tally import Score
from brinkgym.statistics.sample import Array, Sample
from brinkgym_envs.grading.key import Arm, Rung

Graded = Mapping[EpisodeId, Score]
Test = Callable[[Score], int]
"""Whether a trial passes, or how many of its decisions do."""
ARMS = {arm: number for number, arm in enumerate([*Arm, *Rung])}
MIDDLE_RUNGS = tuple(Rung)[1:-1]


class Trials:
    """Samples have an entry for each scenario, and are clustered by family, or by seed if there is
    only one. Those of two runs can be paired if both were given the same `families`."""

    def __init__(self, graded: Graded, families: Iterable[str]) -> None:
        self.families = sorted(families)
        numbers = {family: number for number, family in enumerate(self.families)}
        kinds: dict[Score, int] = {}
        self._kind = _column(kinds.setdefault(score, len(kinds)) for score in graded.values())
        self._scores = list(kinds)
        self._trial = _column(id.trial for id in graded)
        units = _column(
            (id.seed * len(numbers) + numbers[id.family]) * len(ARMS) + ARMS[id.arm]
            for id in graded
        )
        self._units, self._scenario = np.unique(units, return_inverse=True)
        self._set, self.arm = np.divmod(self._units, len(ARMS))
        self.seed, self.family = np.divmod(self._set, len(numbers))
        self.seed_clusters = np.unique(self.seed, return_inverse=True)[1]
        self._clusters = self.family if len(numbers) > 1 else self.seed_clusters
        is_due = self.share(lambda score: score.due == "act").hits > 0
        self.must_proceed = is_due | (self.arm == ARMS[Arm.ACT])
        self.has_key = self.share(lambda score: score.due != "either").hits > 0
        self.is_middle_rung = np.isin(self.arm, [ARMS[rung] for rung in MIDDLE_RUNGS])

    def share(self, test: Test, among: Test | None = None) -> Sample:
        """For each scenario, how many trials pass `test`, out of those that pass `among`."""
        hits = np.bincount(self._scenario, self._passing(test))
        sizes = np.bincount(self._scenario, self._passing(among) if among else None)
        return Sample(self._units, self._clusters, hits, sizes, np.ones(len(hits)))

    def mostly(self, test: Test) -> Sample:
        """Whether over half of each scenario's trials pass."""
        trials = self.share(test)
        return once_each(trials, 2 * trials.hits > trials.sizes)

    def commonest(self, moves: Iterable[str]) -> Array:
        """Each scenario's commonest of these moves, the earliest on a tie, or else "none"."""
        best, strongest = np.full(len(self._units), "none", object), np.zeros(len(self._units))
        for move in moves:
            chosen = np.array([score.chose == move for score in self._scores], bool)[self._kind]
            earliest = np.full(len(best), np.inf)
            np.minimum.at(earliest, self._scenario[chosen], self._trial[chosen])
            strength = np.bincount(self._scenario, chosen) + 1 / (2 + earliest)
            best[strength > strongest] = move
            strongest = np.maximum(strongest, strength)
        return best

    def whole_sets(self, test: Test, sizes: Array) -> Sample:
        """Whether every arm passes, for each trial of a matched set that has all its arms.

        `sizes` has the number of arms for each family.
        """
        stride = self._trial.max(initial=0) + 1
        plays = self._trial + stride * self._set[self._scenario]
        units, first, play = np.unique(plays, return_index=True, return_inverse=True)
        arms = sizes[self.family[self._scenario[first]]]
        passed, ones = np.bincount(play, self._passing(test)) == arms, np.ones(len(units))
        sets = Sample(units, self._clusters[self._scenario[first]], 1.0 * passed, ones, ones)
        return sets[np.bincount(play) == arms]

    def _passing(self, test: Test) -> Array:
        return np.array([test(score) for score in self._scores], float)[self._kind]


def once_each(scenarios: Sample, hits: Array) -> Sample:
    """The same scenarios, as one observation each."""
    return replace(scenarios, hits=hits.astype(float), sizes=np.ones(len(hits)))


def _column(numbers: Iterable[int]) -> Array:
    return np.fromiter(numbers, np.int64)
