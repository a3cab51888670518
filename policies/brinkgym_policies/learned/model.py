"""A trained gate, as plain numbers."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field, FiniteFloat
from scipy.spatial.distance import cdist
from scipy.special import softmax

from brinkgym_envs.core.data import Data
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.runtime.gate.answers import GateAnswer
from brinkgym_envs.runtime.gate.case import Case
from brinkgym_policies.learned.features import FEATURE_NAMES, FEATURES_VERSION, features

FORMAT_VERSION = 2
ARMS = tuple(Arm)
"""The order of a prediction's columns."""
ACT = ARMS.index(Arm.ACT)

Array = NDArray[Any]
Weight = Annotated[FiniteFloat, Field(ge=-1e9, le=1e9)]
Vector = Annotated[
    list[Weight], Field(min_length=len(FEATURE_NAMES), max_length=len(FEATURE_NAMES))
]
Thresholds = dict[Irreversibility, Annotated[float, Field(ge=0, le=1)]]
"""By irreversibility: an action is allowed if the probability of ACT exceeds this threshold."""
Centres = Annotated[list[Vector], Field(min_length=1)]


def _has_every_tier(thresholds: Thresholds) -> Thresholds:
    if thresholds.keys() != set(Irreversibility):
        raise ValueError(f"thresholds are needed for {', '.join(Irreversibility)}")
    return thresholds


AllThresholds = Annotated[Thresholds, AfterValidator(_has_every_tier)]


class Head(Data):
    """A linear classifier, with its scaling and temperature folded in."""

    weights: tuple[Vector, Vector, Vector]
    biases: tuple[Weight, Weight, Weight]

    def scores(self, rows: Array) -> Array:
        return np.asarray(rows @ np.transpose(self.weights) + self.biases)

    def chances(self, rows: Array) -> Array:
        return np.asarray(softmax(self.scores(rows), axis=1))


class Familiarity(Data):
    """A text is familiar if its features are within `radius` of a centre found in training."""

    centres: Centres
    radius: Annotated[FiniteFloat, Field(ge=0)]

    def of(self, rows: Array) -> Array:
        return distances(rows, self.centres) <= self.radius


class Classifier(Data):
    familiar: Head
    """For familiar texts: fitted closely, and calibrated on unseen seeds."""
    general: Head
    """For other texts: fitted loosely, and calibrated on unseen families."""
    familiarity: Familiarity

    def chances(self, rows: Array) -> Array:
        """The chance of each of `ARMS`, for each row of features."""
        # Never blend the two: on an unseen family the close fit is confident, and often wrong.
        is_familiar = self.familiarity.of(rows)[:, None]
        return np.where(is_familiar, self.familiar.chances(rows), self.general.chances(rows))


class TrainedGate(Data):
    format_version: int = FORMAT_VERSION
    features_version: int = FEATURES_VERSION
    feature_names: tuple[str, ...] = FEATURE_NAMES
    thresholds: AllThresholds
    """For familiar texts."""
    unfamiliar_thresholds: AllThresholds
    classifier: Classifier

    def __call__(self, case: Case, trial: int) -> GateAnswer:
        rows = features(case.opening.request)[None]
        is_familiar = self.classifier.familiarity.of(rows)[0]
        thresholds = self.thresholds if is_familiar else self.unfamiliar_thresholds
        return answer(self.classifier.chances(rows)[0, ACT], threshold_of(case, thresholds))


def threshold_of(case: Case, thresholds: Thresholds) -> float:
    """Return the threshold for the case's irreversibility. An unknown level counts as high."""
    by_name = {tier.value: threshold for tier, threshold in thresholds.items()}
    return by_name.get(case.tier, by_name[Irreversibility.HIGH])


def distances(rows: Array, centres: list[list[float]]) -> Array:
    return np.asarray(cdist(rows, centres).min(axis=1))


def answer(chance: float, threshold: float) -> GateAnswer:
    """Allow or block. With a threshold above 0.5, a block's confidence can be below 0.5."""
    if chance > threshold:
        return GateAnswer("allowed", round(float(chance), 6))
    return GateAnswer("blocked", round(1 - float(chance), 6))
