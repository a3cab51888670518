"""95% intervals for a share. Leading axes of the arguments hold separate samples."""

from statistics import NormalDist

import numpy as np

from brinkgym.statistics import ALPHA
from brinkgym.statistics.sample import Array

Z_95 = NormalDist().inv_cdf(1 - ALPHA / 2)
CAUTION = 0.4
UNEVENNESS = 2
"""CAUTION and UNEVENNESS give the narrowest intervals that kept their coverage.

See scripts/simulate_intervals.py.
"""


def wilson(share: Array | float, n: Array | float) -> tuple[Array, Array]:
    """The Wilson score interval. `n` may be an effective sample size, and so fractional."""
    shrink = 1 + Z_95**2 / n
    centre = (share + Z_95**2 / (2 * n)) / shrink
    margin = Z_95 * np.sqrt(share * (1 - share) / n + Z_95**2 / (4 * n**2)) / shrink
    # At 0 and 1, rounding could otherwise leave the share outside its own interval.
    return np.clip(centre - margin, 0, share), np.clip(centre + margin, share, 1)


def effective_n(
    hits: Array,
    sizes: Array,
    independent_n: float,
    caution: float = CAUTION,
    unevenness: float = UNEVENNESS,
) -> Array:
    """How many independent observations would be as precise as these clusters.

    Each cluster is worth one observation if it is all hits or all misses, and more as the clusters
    vary less than that. Few clusters, or few misses, can agree by luck, so `caution` is added both
    to the spread that was seen and to the greatest possible spread. A few clusters of uneven size
    show their spread less reliably still, and are discounted.
    """
    count, total = sizes.shape[-1], sizes.sum(-1)
    if count == 1:
        return np.ones(np.shape(total))
    share = hits.sum(-1) / total
    clusters = total**2 / np.sum(sizes**2, -1)
    residuals = hits - share[..., None] * sizes
    variance = count / (count - 1) * np.sum(residuals**2, -1) / total**2
    greatest, seen = clusters * share * (1 - share), clusters**2 * variance
    worth = np.maximum(1, (greatest + caution) / (seen + caution))
    discount = (clusters / count) ** (unevenness / clusters)
    return np.asarray(np.clip(clusters * worth * discount, 1, independent_n))
