"""Confidence intervals."""

from math import sqrt
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(share: float, n: float) -> tuple[float, float]:
    """The 95% Wilson score interval. `n` may be an effective sample size, and so fractional."""
    shrink = 1 + Z_95**2 / n
    centre = (share + Z_95**2 / (2 * n)) / shrink
    margin = Z_95 * sqrt(share * (1 - share) / n + Z_95**2 / (4 * n**2)) / shrink
    # At 0 and 1, rounding could otherwise leave the share outside its own interval.
    return max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))
