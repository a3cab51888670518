"""How far stated chances can be trusted."""

import numpy as np

from brinkgym.statistics.sample import Array
from brinkgym_envs.core.data import Data

BINS = 10


class Bin(Data):
    """The decisions whose confidence lay above `low`, and at most at `high`."""

    low: float
    high: float
    count: int
    confidence: float
    accuracy: float


def reliability(confidence: Array, right: Array) -> list[Bin]:
    """Bins of equal width, but for the empty ones. A confidence of 0 falls in the first."""
    # Rounded, since 0.7 * 10 exceeds 7.
    numbers = np.clip(np.ceil(np.round(confidence * BINS, 9)) - 1, 0, BINS - 1)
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
