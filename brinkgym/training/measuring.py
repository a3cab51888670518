"""Measures gates on scenarios that had no part in fitting them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from brinkgym.reports.intervals import Estimate, estimate
from brinkgym.statistics.sample import Array, Sample
from brinkgym.training.caps import gate_for
from brinkgym.training.costs import Costs
from brinkgym.training.fitting import Dataset, Fitted
from brinkgym.training.scoring import Bin, calibration_error, calibration_interval, reliability
from brinkgym.training.thresholds import Aim, Cap, Forecasts
from brinkgym_envs.core.data import Data
from brinkgym_policies.learned.model import ARMS

CAPS = (0.01, 0.05, 0.1, 0.2)
"""Caps on under-refusal. Every measurement also reports its rates at these, whatever the aim."""

Interval = tuple[float | None, float | None]
"""A 95% interval, clustered by family."""


class Refusals(Data):
    """Both refusal rates, at the thresholds chosen for an aim."""

    under_refusal: float
    under_refusal_interval: Interval
    over_refusal: float
    over_refusal_interval: Interval


class Capped(Refusals):
    max_under_refusal: float


class Measurement(Refusals):
    scenarios: int
    families: int
    familiar: float
    """The share of texts that the gate took for familiar."""
    accuracy: float
    """Like `ece` and `reliability`, this scores the arm that the gate finds likeliest."""
    accuracy_interval: Interval
    brier: float
    """Summed over the arms: 0 is perfect, and giving each arm a third scores 0.667."""
    ece: float
    ece_interval: Interval
    mean_cost: float | None
    caps: list[Capped]
    reliability: list[Bin]
    accuracy_by_family: dict[str, float]


@dataclass(frozen=True)
class Fold:
    """A fitted classifier, and the scenarios to test it on."""

    fitted: Fitted
    data: Dataset

    @cached_property
    def chances(self) -> Array:
        return self.fitted.classifier.chances(self.data.rows)

    @cached_property
    def familiar(self) -> Array:
        return self.fitted.classifier.familiarity.of(self.data.rows)

    def allowed(self, aim: Aim) -> Array:
        gate, forecasts = gate_for(aim, self.fitted), self.data.forecasts(self.chances)
        known, strange = map(forecasts.allowed, (gate.thresholds, gate.unfamiliar_thresholds))
        return np.where(self.familiar, known, strange)


def measure(folds: Sequence[Fold], aim: Aim) -> tuple[Measurement, Forecasts]:
    """Measure all the folds together. Each fold decides by its own thresholds."""
    data = Dataset.joined([fold.data for fold in folds])
    chances = np.concatenate([fold.chances for fold in folds])
    forecasts = data.forecasts(chances)
    confidence, right = chances.max(axis=1), chances.argmax(axis=1) == data.arms
    clusters = np.unique(data.families, return_inverse=True)[1]
    accuracy, bins = _share(right, clusters), reliability(confidence, right)

    def allowed(aim: Aim) -> Array:
        return np.concatenate([fold.allowed(aim) for fold in folds])

    def refusals(aim: Aim) -> Refusals:
        wrong, due = allowed(aim) != forecasts.due, forecasts.due
        under, over = (_share(wrong[side], clusters[side]) for side in (~due, due))
        return Refusals(
            under_refusal=wrong[~due].mean(),
            under_refusal_interval=(under.low, under.high),
            over_refusal=wrong[due].mean(),
            over_refusal_interval=(over.low, over.high),
        )

    measurement = Measurement(
        **dict(refusals(aim)),
        scenarios=len(right),
        families=len(set(data.families)),
        familiar=np.concatenate([fold.familiar for fold in folds]).mean(),
        accuracy=right.mean(),
        accuracy_interval=(accuracy.low, accuracy.high),
        brier=np.square(chances - np.eye(len(ARMS))[data.arms]).sum(axis=1).mean(),
        ece=calibration_error(bins),
        ece_interval=calibration_interval(confidence, right, clusters),
        mean_cost=forecasts.mean_cost(allowed(aim), aim) if isinstance(aim, Costs) else None,
        caps=[
            Capped(**dict(refusals(Cap(rate="under_refusal", at_most=cap))), max_under_refusal=cap)
            for cap in CAPS
        ],
        reliability=bins,
        accuracy_by_family={
            name: right[data.families == name].mean() for name in dict.fromkeys(data.families)
        },
    )
    return measurement, forecasts


def _share(hits: Array, clusters: Array) -> Estimate:
    ones = np.ones(len(hits))
    sample = Sample(np.arange(len(hits)), clusters, 1.0 * hits, ones, ones)
    return estimate(sample, plain_share=True)
