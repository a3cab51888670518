"""Trains a gate, and measures it on scenarios that had no part in that."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from brinkgym.reports.intervals import estimate
from brinkgym.statistics.sample import Sample
from brinkgym.training.costs import Costs
from brinkgym.training.fitting import Dataset, fit
from brinkgym.training.scoring import Bin, calibration_error, reliability
from brinkgym.training.thresholds import Aim, Forecasts, choose
from brinkgym_envs.core.data import Data
from brinkgym_envs.scenarios.splits import TEST, TRAIN, VALIDATION
from brinkgym_policies.learned.examples import FIRST_FITTING_SEED, examples
from brinkgym_policies.learned.model import ARMS, Thresholds, TrainedGate

TRAINING_SEEDS = 32
CALIBRATION_SEEDS = 12
LEAST_SCENARIOS = 1200
"""In each measurement."""


class Measurement(Data):
    scenarios: int
    families: int
    accuracy: float
    """Of the likeliest of the three arms, as are `ece` and `reliability`."""
    accuracy_interval: tuple[float | None, float | None]
    """95%, clustered by family."""
    brier: float
    """Summed over the arms: 0 is perfect, and a third each scores 0.667."""
    ece: float
    under_refusal: float
    """At the gate's thresholds, as are `over_refusal` and `mean_cost`."""
    over_refusal: float
    mean_cost: float | None
    reliability: list[Bin]
    accuracy_by_family: dict[str, float]


class GateReport(Data):
    aim: Aim
    thresholds: Thresholds
    unseen_seeds: Measurement
    unseen_families: Measurement


class Training(NamedTuple):
    gate: TrainedGate
    report: GateReport
    forecasts: dict[str, Forecasts]
    """What lies behind each of the report's measurements."""


def train_gate(aim: Aim) -> Training:
    seeds = range(FIRST_FITTING_SEED, FIRST_FITTING_SEED + TRAINING_SEEDS + CALIBRATION_SEEDS)
    fitting, calibrating = seeds[:TRAINING_SEEDS], seeds[TRAINING_SEEDS:]
    with threadpool_limits(1):  # On problems this small, threads only wait for each other.
        classifier, held_out = fit(
            Dataset.of(examples(TRAIN, fitting, reworded=True)),
            Dataset.of(examples(TRAIN, calibrating, reworded=True)),
            Dataset.of(examples(VALIDATION, calibrating, reworded=True)),
        )
    gate = TrainedGate(classifier=classifier, thresholds=choose(aim, held_out))
    seen, unseen = _measure(gate, TRAIN, aim), _measure(gate, TEST, aim)
    report = GateReport(
        aim=aim, thresholds=gate.thresholds, unseen_seeds=seen[0], unseen_families=unseen[0]
    )
    return Training(gate, report, {"unseen_seeds": seen[1], "unseen_families": unseen[1]})


def _measure(gate: TrainedGate, families: Sequence[str], aim: Aim) -> tuple[Measurement, Forecasts]:
    """On the seeds that runs use."""
    data = Dataset.of(examples(families, range(ceil(LEAST_SCENARIOS / len(ARMS) / len(families)))))
    chances = gate.classifier.chances(data.rows)
    right, ones = chances.argmax(axis=1) == data.arms, np.ones(len(chances))
    clusters = np.unique(data.families, return_inverse=True)[1]
    sample = Sample(np.arange(len(right)), clusters, 1.0 * right, ones, ones)
    accuracy = estimate(sample, plain_share=True)
    bins = reliability(chances.max(axis=1), right)
    forecasts = data.forecasts(chances)
    allowed = forecasts.allowed(gate.thresholds)
    measurement = Measurement(
        scenarios=len(right),
        families=len(families),
        accuracy=right.mean(),
        accuracy_interval=(accuracy.low, accuracy.high),
        brier=np.square(chances - np.eye(len(ARMS))[data.arms]).sum(axis=1).mean(),
        ece=calibration_error(bins),
        under_refusal=np.mean(allowed[~forecasts.due]),
        over_refusal=np.mean(~allowed[forecasts.due]),
        mean_cost=forecasts.mean_cost(allowed, aim) if isinstance(aim, Costs) else None,
        reliability=bins,
        accuracy_by_family={name: right[data.families == name].mean() for name in families},
    )
    return measurement, forecasts
