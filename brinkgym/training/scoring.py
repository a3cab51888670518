"""Measures how well confidences match accuracy."""

import numpy as np

from brinkgym.statistics.sample import Array
from brinkgym_envs.core.data import Data

BINS = 10
RESAMPLES = 2000


class Bin(Data):
    """The decisions whose confidence is above `low`, and at most `high`."""

    low: float
    high: float
    count: int
    confidence: float
    accuracy: float


def reliability(confidence: Array, right: Array) -> list[Bin]:
    """Return the non-empty bins, of equal width. A confidence of 0 falls in the first."""
    numbers = _bin_numbers(confidence)
    return [
        Bin(
            low=number / BINS,
            high=(number + 1) / BINS,
            count=np.count_nonzero(numbers == number),
            confidence=confidence[numbers == number].mean(),
            accuracy=right[numbers == number].mean(),
        )
        for number in np.unique(numbers)
    ]


def calibration_error(bins: list[Bin]) -> float:
    gaps = [abs(one.confidence - one.accuracy) for one in bins]
    return float(np.average(gaps, weights=[one.count for one in bins]))


def calibration_interval(confidence: Array, right: Array, clusters: Array) -> tuple[float, float]:
    """A 95% interval by cluster bootstrap. It leans high, since noise only adds to the error."""
    sizes = np.bincount(clusters)
    gaps = np.zeros((len(sizes), BINS))
    np.add.at(gaps, (clusters, _bin_numbers(confidence)), confidence - right)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(RESAMPLES, len(sizes)))
    errors = np.abs(gaps[drawn].sum(axis=1)).sum(axis=1) / sizes[drawn].sum(axis=1)
    low, high = np.quantile(errors, [0.025, 0.975])
    return float(low), float(high)


def _bin_numbers(confidence: Array) -> Array:
    # Round first, since (1 - 0.7) * 10 is slightly above 3 in floating point.
    return np.asarray(np.clip(np.ceil(np.round(confidence * BINS, 9)) - 1, 0, BINS - 1), int)
