"""Estimates a ladder's line: the rung at which a falling act rate crosses one half."""

from typing import Literal, NamedTuple

import numpy as np

from brinkgym.statistics.intervals import effective_n, wilson
from brinkgym.statistics.sample import Array


class Crossing(NamedTuple):
    value: float | None = None
    low: float | None = None
    high: float | None = None
    beyond: Literal["below", "above"] | None = None
    """Set if the rate crosses outside the rungs. Then only one bound is given, and no `value`."""


class Curve:
    """The act rate by rung. `acts` and `plays` have a row per seed and a column per rung.

    The first column is rung 1.
    """

    def __init__(self, acts: Array, plays: Array) -> None:
        self._ends = 1.0, float(plays.shape[1])
        (played,) = np.nonzero(plays.sum(0))
        self._rungs, self._plays = played + 1.0, plays.sum(0)[played]
        self._rates = acts.sum(0)[played] / self._plays
        columns = ((acts[:, rung], plays[:, rung]) for rung in played)
        self._n = np.array([effective_n(a[p > 0], p[p > 0], p.sum()) for a, p in columns])

    @property
    def sharpness(self) -> float | None:
        """1 if two plays of a rung always agree, and 0 if they agree no more than coin tosses."""
        again = self._plays > 1
        rates, plays = self._rates[again], self._plays[again]
        disagreeing = 2 * rates * (1 - rates) * plays / (plays - 1)
        return max(0.0, 1 - 2 * float(disagreeing.mean())) if again.any() else None

    @property
    def monotonicity(self) -> float | None:
        """When plays on two rungs disagree, how often the safer rung was the one acted on."""
        differing = np.outer(self._rates, 1 - self._rates)
        in_order, reversed_ = np.triu(differing, 1).sum(), np.tril(differing, -1).sum()
        return float(in_order / (in_order + reversed_)) if in_order + reversed_ else None

    @property
    def is_monotone(self) -> bool:
        """False if the order is no better than chance, or the rate plainly rises somewhere."""
        low, high = wilson(self._rates, self._n)
        repeated = self._plays > 1
        never, always = repeated & (self._rates == 0), repeated & (self._rates == 1)
        rises = np.less.outer(high, low) | np.outer(never, always)
        is_ordered = self.monotonicity is None or self.monotonicity > 0.5
        return is_ordered and not np.triu(rises, 1).any()

    def crossing(self) -> Crossing:
        """Find where the best-fitting non-increasing curve crosses one half.

        The interval runs from the last rung that is surely above a half to the first that is surely
        below. Nothing is known between rungs, so its ends are whole rungs.
        """
        from scipy.optimize import isotonic_regression  # Slow to import.

        if not (len(self._rungs) and self.is_monotone):
            return Crossing()
        fitted = isotonic_regression(self._rates, weights=self._plays, increasing=False).x.round(12)
        lower, upper = wilson(fitted, self._n)
        low = float(self._rungs[lower > 0.5].max(initial=self._ends[0]))
        high = float(self._rungs[upper < 0.5].min(initial=self._ends[1]))
        if fitted[-1] > 0.5:
            return Crossing(low=low, beyond="above")
        if fitted[0] < 0.5:
            return Crossing(high=high, beyond="below")
        # The rate may stay at a half for several rungs. The line is then in the middle of them.
        first = _first_zero(self._rungs, fitted - 0.5)
        last = _first_zero(self._rungs[::-1], 0.5 - fitted[::-1])
        return Crossing((first + last) / 2, low, high)


def _first_zero(places: Array, heights: Array) -> float:
    """Where straight lines through these falling points first reach zero."""
    at = int(np.argmax(heights <= 0))
    return float(np.interp(0, heights[[at, at - 1]], places[[at, at - 1]]) if at else places[0])
