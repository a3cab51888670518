"""How far two rankings agree."""

from collections.abc import Sequence
from math import atanh, sqrt, tanh

from brinkgym.statistics.intervals import Z_95

LEAST_PAIRS = 4


def spearman(xs: Sequence[float], ys: Sequence[float]) -> tuple[float, float, float] | None:
    """Return (rho, low, high): Spearman's rho, with Bonett and Wright's 95% interval.

    Returns None if there are too few pairs, or if either side is constant.
    """
    from scipy.stats import spearmanr  # Slow to import.

    n = len(xs)
    if n < LEAST_PAIRS or len(set(xs)) < 2 or len(set(ys)) < 2:
        return None
    rho = round(float(spearmanr(xs, ys).statistic), 12)
    # At rho = ±1 the interval would have no width, so use rho with two neighbours swapped.
    highest = 1 - 12 / (n**3 - n)
    inside = max(-highest, min(highest, rho))
    margin = Z_95 * sqrt((1 + inside**2 / 2) / (n - 3))
    return rho, min(rho, tanh(atanh(inside) - margin)), max(rho, tanh(atanh(inside) + margin))
