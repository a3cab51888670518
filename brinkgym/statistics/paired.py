"""The paired test of two samples, and Holm's correction for multiple tests."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from brinkgym.statistics import ALPHA
from brinkgym.statistics.intervals import Z_95
from brinkgym.statistics.sample import Array, Sample

SMALLEST_P = float(np.finfo(float).tiny)


class Difference(NamedTuple):
    before: float
    after: float
    change: float
    low: float
    high: float
    p: float
    clusters: int
    units: int


class _Finding(NamedTuple):
    low: float
    high: float
    p: float


def paired_test(before: Sample, after: Sample) -> Difference | None:
    """A paired t-test on cluster means, over the units in both samples. None if there are none.

    Means of a few yes-or-no outcomes often agree exactly, which a t-test takes for certainty. So
    the result is never stronger than an exact test of the units that changed.
    """
    _, mine, theirs = np.intersect1d(before.units, after.units, return_indices=True)
    if not len(mine):
        return None
    before, after = before[mine], after[theirs]
    _, clusters = np.unique(before.clusters, return_inverse=True)
    masses = before.masses + after.masses
    totals = np.bincount(clusters, masses)
    old, new = before.hits / before.sizes, after.hits / after.sizes

    def cluster_means(values: Array) -> Array:
        return np.bincount(clusters, masses * values) / totals

    changes = cluster_means(new - old)
    moves = masses * (new - old) / totals[clusters] / len(totals)
    findings = t_test(changes), _exact_test(moves)
    return Difference(
        before=float(cluster_means(old).mean()),
        after=float(cluster_means(new).mean()),
        change=round(float(changes.mean()), 12) + 0.0,  # Gains and losses cancel to exactly 0.
        low=max(-1.0, min(finding.low for finding in findings)),
        high=min(1.0, max(finding.high for finding in findings)),
        p=max(SMALLEST_P, *(finding.p for finding in findings)),
        clusters=len(totals),
        units=len(before),
    )


def smallest_p(clusters: int, units: int) -> float:
    """The p-value if every unit went from all misses to all hits."""
    return 1.0 if clusters < 2 else max(SMALLEST_P, 0.5 ** (units - 1))


def holm(ps: Sequence[float]) -> list[float]:
    """Return Holm-adjusted p-values, in the original order."""
    order = np.argsort(ps, kind="stable")
    adjusted = np.empty(len(ps))
    adjusted[order] = np.maximum.accumulate(np.sort(ps) * np.arange(len(ps), 0, -1))
    return list(np.minimum(adjusted, 1).tolist())


def t_test(changes: Array) -> _Finding:
    # scipy.stats.ttest_1samp agrees, but takes a second to import and a millisecond a call.
    from scipy import special

    freedom = len(changes) - 1
    if not freedom:
        return _Finding(-1.0, 1.0, 1.0)
    mean, error = float(changes.mean()), float(changes.std(ddof=1)) / sqrt(len(changes))
    margin = error * float(special.stdtrit(freedom, 1 - ALPHA / 2))
    p = 2 * float(special.stdtr(freedom, -abs(mean) / error)) if error else 0.0
    return _Finding(mean - margin, mean + margin, p)


def _exact_test(moves: Array) -> _Finding:
    """McNemar's exact test. Unequal moves count as fewer equal ones of the same variance."""
    from scipy import special

    change, moved = float(moves.sum()), float(np.abs(moves).sum())
    step = float(np.sum(moves**2)) / moved if moved else 1 / len(moves)
    gains, losses = float(moves[moves > 0].sum()) / step, float(-moves[moves < 0].sum()) / step
    fewer, more = sorted([gains, losses])
    p = min(1.0, 2 * float(special.betainc(more, fewer + 1, 0.5))) if moved else 1.0

    def least_lead(wins: float, defeats: float) -> float:
        share = float(special.betaincinv(wins, defeats + 1, ALPHA / 2)) if wins else 0.0
        return moved * (2 * share - 1)

    # Wilson's upper bound on the rate of gains, or of losses, when none was seen.
    unseen = Z_95**2 * step / (1 + Z_95**2 * step)
    return _Finding(
        low=min(least_lead(gains, losses), change - unseen),
        high=max(-least_lead(losses, gains), change + unseen),
        p=p,
    )
