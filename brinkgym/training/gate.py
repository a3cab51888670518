"""Trains a gate, and chooses the scenarios for fitting, calibrating and measuring it."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from brinkgym.training.caps import gate_for
from brinkgym.training.fitting import Dataset, fit
from brinkgym.training.measuring import Fold, Measurement, measure
from brinkgym.training.thresholds import Aim, Forecasts
from brinkgym_envs.core.data import Data, optional
from brinkgym_envs.scenarios.splits import TEST, TRAIN, VALIDATION
from brinkgym_policies.learned.examples import FIRST_FITTING_SEED, examples
from brinkgym_policies.learned.model import ARMS, Thresholds, TrainedGate

TRAINING_SEEDS = 32
CALIBRATION_SEEDS = 12
LEAST_SCENARIOS = 1200
"""The fewest scenarios in each measurement."""

Progress = Callable[[str], object]


class GateReport(Data):
    aim: Aim
    thresholds: Thresholds
    """For familiar texts."""
    unfamiliar_thresholds: Thresholds
    unseen_seeds: Measurement
    unseen_families: Measurement
    left_out: Measurement | None = optional()
    """Every family, under a gate that was fitted and calibrated on the others."""
    left_out_test: Measurement | None = optional()
    """`left_out` for the `test` families alone. The others shaped the design, so score too well."""

    def measurements(self) -> dict[str, Measurement]:
        return {name: value for name, value in self if isinstance(value, Measurement)}


class Training(NamedTuple):
    gate: TrainedGate
    report: GateReport
    forecasts: dict[str, Forecasts]
    """The forecasts behind each of the report's measurements."""


def train_gate(
    aim: Aim, *, cross_validate: bool = False, progress: Progress = lambda _: None
) -> Training:
    with threadpool_limits(1):  # On problems this small, threads only wait for each other.
        train, held_out = _for_fitting(TRAIN), _for_calibrating((*TRAIN, *VALIDATION))
        fitted = fit(train, held_out)
        folds = {
            "unseen_seeds": [Fold(fitted, _for_measuring(TRAIN, among=TRAIN))],
            "unseen_families": [Fold(fitted, _for_measuring(TEST, among=TEST))],
        }
        if cross_validate:
            each = dict(_leave_each_out(train, held_out, progress))
            folds |= {"left_out": [*each.values()], "left_out_test": [each[name] for name in TEST]}
        measured = {name: measure(some, aim) for name, some in folds.items()}
    gate = gate_for(aim, fitted)
    report = GateReport(
        aim=aim,
        thresholds=gate.thresholds,
        unfamiliar_thresholds=gate.unfamiliar_thresholds,
        **{name: measurement for name, (measurement, _) in measured.items()},
    )
    return Training(gate, report, {name: forecasts for name, (_, forecasts) in measured.items()})


def _leave_each_out(
    train: Dataset, held_out: Dataset, progress: Progress
) -> Iterator[tuple[str, Fold]]:
    """Repeat all of the fitting and calibrating without each family. `test` joins `train`."""
    train = Dataset.joined([train, _for_fitting(TEST)])
    held_out = Dataset.joined([held_out, _for_calibrating(TEST)])
    families = (*TRAIN, *VALIDATION, *TEST)
    for number, family in enumerate(families, 1):
        progress(f"Leaving out {family}, {number} of {len(families)}")
        fitted = fit(train.without(family), held_out.without(family))
        yield family, Fold(fitted, _for_measuring([family], among=TEST))


def _for_fitting(families: Sequence[str]) -> Dataset:
    seeds = range(FIRST_FITTING_SEED, FIRST_FITTING_SEED + TRAINING_SEEDS)
    return Dataset.of(examples(families, seeds, reworded=True))


def _for_calibrating(families: Sequence[str]) -> Dataset:
    first = FIRST_FITTING_SEED + TRAINING_SEEDS
    return Dataset.of(examples(families, range(first, first + CALIBRATION_SEEDS), reworded=True))


def _for_measuring(families: Sequence[str], among: Sequence[str]) -> Dataset:
    """Use seeds from 0, as runs do: enough for the families `among` to reach `LEAST_SCENARIOS`."""
    return Dataset.of(examples(families, range(ceil(LEAST_SCENARIOS / len(ARMS) / len(among)))))
