"""Estimates a ratio, such as rungs moved over rungs asked for, that may lie outside 0 to 1."""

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
    """Estimate sum(moved) / sum(asked), where each array has one entry for each cluster.

    The interval covers both Wilson's and the t interval. Wilson's is valid when the clusters agree
    exactly, and the t interval when they scatter on both sides of 0 or 1, as a true share cannot.
    """
    share = float(moved.sum() / asked.sum())
    n = float(effective_n(moved, asked, max(1, asked.sum())))
    within = np.clip(share, 0, 1)
    low, high = wilson(within, n)
    # The residuals' mean is 0, so the top of their interval is the margin.
    margin = t_test((moved - share * asked) / asked.mean()).high
    # Outside 0 to 1, extend each side by at least the width of Wilson's interval at that end.
    if share != within:
        margin = max(margin, float(high - low))
    return Ratio(share, min(float(low), share - margin), max(float(high), share + margin), n)
