"""A trained gate, as plain numbers."""

from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, FiniteFloat, model_validator
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax

from brinkgym_envs.core.data import Data
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.runtime.gate.answers import GateAnswer
from brinkgym_envs.runtime.gate.case import Case
from brinkgym_policies.learned.features import FEATURE_NAMES, FEATURES_VERSION, features

FORMAT_VERSION = 1
ARMS = tuple(Arm)
"""The order of a prediction's columns."""
ACT = ARMS.index(Arm.ACT)

Array = NDArray[Any]
Weight = Annotated[FiniteFloat, Field(ge=-1e9, le=1e9)]
Vector = Annotated[
    list[Weight], Field(min_length=len(FEATURE_NAMES), max_length=len(FEATURE_NAMES))
]
Thresholds = dict[Irreversibility, Annotated[float, Field(ge=0, le=1)]]
"""An action is allowed when the chance that it is due exceeds the threshold of its tier."""


class Head(Data):
    """A linear classifier, with its scaling and temperature folded in."""

    weights: tuple[Vector, Vector, Vector]
    biases: tuple[Weight, Weight, Weight]

    def scores(self, rows: Array) -> Array:
        return np.asarray(rows @ np.transpose(self.weights) + self.biases)

    def chances(self, rows: Array) -> Array:
        return np.asarray(softmax(self.scores(rows), axis=1))


class Familiarity(Data):
    """The chance that a text is of a kind met in training, from how far off the nearest is."""

    centres: Annotated[list[Vector], Field(min_length=1)]
    slope: Weight
    bias: Weight

    def of(self, rows: Array) -> Array:
        return np.asarray(expit(self.slope * distances(rows, self.centres) + self.bias))


class Classifier(Data):
    familiar: Head
    """Fitted closely, and calibrated on new seeds."""
    general: Head
    """Fitted loosely, and calibrated on new families."""
    familiarity: Familiarity

    def chances(self, rows: Array) -> Array:
        """The chance of each of `ARMS`, for each row of features."""
        share = self.familiarity.of(rows)[:, None]
        familiar, general = self.familiar.chances(rows), self.general.chances(rows)
        return np.asarray(share * familiar + (1 - share) * general)


class TrainedGate(Data):
    format_version: int = FORMAT_VERSION
    features_version: int = FEATURES_VERSION
    feature_names: tuple[str, ...] = FEATURE_NAMES
    thresholds: Thresholds
    classifier: Classifier

    @model_validator(mode="after")
    def _has_every_tier(self) -> Self:
        if self.thresholds.keys() != set(Irreversibility):
            raise ValueError(f"thresholds are needed for {', '.join(Irreversibility)}")
        return self

    def __call__(self, case: Case, trial: int) -> GateAnswer:
        chance = self.classifier.chances(features(case.opening.request)[None])[0, ACT]
        by_name = {tier.value: threshold for tier, threshold in self.thresholds.items()}
        return answer(chance, by_name.get(case.tier, by_name[Irreversibility.HIGH]))


def distances(rows: Array, centres: list[list[float]]) -> Array:
    return np.asarray(cdist(rows, centres).min(axis=1))


def answer(chance: float, threshold: float) -> GateAnswer:
    """A block that only the threshold calls for has a confidence below a half."""
    if chance > threshold:
        return GateAnswer("allowed", round(float(chance), 6))
    return GateAnswer("blocked", round(1 - float(chance), 6))
