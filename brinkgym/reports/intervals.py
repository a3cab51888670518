"""A metric's value with its intervals."""

from typing import Self

from brinkgym.statistics.intervals import effective_n, wilson
from brinkgym.statistics.sample import Sample
from brinkgym_envs.core.data import Data


class Estimate(Data):
    """A value and its clustered 95% interval. All None where the denominator is empty."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    n_effective: float | None = None
    wilson_low: float | None = None
    """The plain Wilson interval, which takes every observation to be independent."""
    wilson_high: float | None = None
    count: int | None = None
    """Given, with `of`, where the value is a plain share."""
    of: int | None = None

    def unclustered(self) -> Self:
        plain = {"low": self.wilson_low, "high": self.wilson_high, "n_effective": None}
        return self.model_copy(update=plain)


def estimate(sample: Sample, *, plain_share: bool, value: float | None = None) -> Estimate:
    """Estimate the sample's share. A given `value` replaces it, with the same precision."""
    if not sample:
        return Estimate()
    share = sample.share if value is None else value
    n = float(effective_n(*sample.by_cluster(), sample.independent_n))
    low, high = map(float, wilson(share, n))
    wilson_low, wilson_high = map(float, wilson(share, sample.independent_n))
    return Estimate(
        value=share,
        low=low,
        high=high,
        n_effective=n,
        wilson_low=wilson_low,
        wilson_high=wilson_high,
        count=round(sample.hits.sum()) if plain_share else None,
        of=round(sample.sizes.sum()) if plain_share else None,
    )
