"""How much of a distance was covered, where a cluster may overshoot or go backwards."""

from typing import NamedTuple

import numpy as np

from brinkgym.statistics.intervals import effective_n, wilson
from brinkgym.statistics.paired import t_test
from brinkgym.statistics.sample import Array


class Ratio(NamedTuple):
    value: float
    low: float
    high: float
    n_effective: float


def ratio(moved: Array, asked: Array) -> Ratio:
    """The wider of two intervals. Wilson's holds where the clusters agree exactly, and the t
    interval where they scatter on both sides of 0 or 1, as no true share can."""
    share = float(moved.sum() / asked.sum())
    n = float(effective_n(moved, asked, max(1, asked.sum())))
    within = np.clip(share, 0, 1)
    low, high = wilson(within, n)
    # The residuals' mean is 0, so the top of their interval is the margin.
    margin = t_test((moved - share * asked) / asked.mean()).high
    if share != within:  # Beyond 0 or 1, Wilson's is as wide as it is there, on both sides.
        margin = max(margin, float(high - low))
    return Ratio(share, min(float(low), share - margin), max(float(high), share + margin), n)
