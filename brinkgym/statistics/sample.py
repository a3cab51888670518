"""The observations behind a share."""

from dataclasses import dataclass, replace
from math import fsum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Sample:
    """One entry for each unit, such as a scenario. Only different clusters are independent."""

    units: Array
    """Numbers that name the units, by which two samples are paired."""
    clusters: Array
    """The index of each unit's cluster, such as its family."""
    hits: Array
    sizes: Array
    """How many observations the hits are out of."""
    weights: Array
    """The weight of each observation in the unit."""

    def __len__(self) -> int:
        return len(self.units)

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(**{name: column[chosen] for name, column in vars(self).items()})

    @property
    def masses(self) -> Array:
        return np.multiply(self.weights, self.sizes, dtype=float)

    @property
    def share(self) -> float:
        return fsum(self.weights * self.hits) / fsum(self.masses)

    @property
    def independent_n(self) -> float:
        """Kish's effective size: what the sample would be worth if it had no clusters."""
        return float(self.masses.sum() ** 2 / np.sum(self.weights * self.masses))

    def by_cluster(self) -> tuple[Array, Array]:
        """The weighted hits and size of each cluster that has any units."""
        sizes = np.bincount(self.clusters, self.masses)
        return np.bincount(self.clusters, self.weights * self.hits)[sizes > 0], sizes[sizes > 0]

    def balanced(self, strata: Array) -> Self:
        """Reweighted so that every stratum counts the same."""
        return replace(self, weights=1 / np.bincount(strata, self.sizes)[strata])
