"""Fits the gate's classifier, and calibrates it on what it was not fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut

from brinkgym.statistics.sample import Array
from brinkgym.training.thresholds import Forecasts
from brinkgym_policies.learned.examples import Example
from brinkgym_policies.learned.features import FEATURE_NAMES, features
from brinkgym_policies.learned.model import ACT, ARMS, Classifier, Familiarity, Head, distances

CLOSE = np.full(len(FEATURE_NAMES), 30.0)
"""The freedom of each weight: its inverse penalty, for each family rather than for each row, since
a family's seeds are near copies."""
LOOSE = np.array([0.02 if name.startswith("any ") else 0.005 for name in FEATURE_NAMES])
LOOSE[[name.endswith((": at issue", ": linked")) for name in FEATURE_NAMES]] = 0
"""Pooled relations carry over to new families best, and bare levels not at all."""
LEAST_SPREAD = 0.03
"""Added to each feature's spread before scaling by it, so that a rare one is not blown up."""


@dataclass(frozen=True)
class Dataset:
    rows: Array
    arms: Array
    """Indices into `ARMS`."""
    families: Array
    tiers: Array

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        families, tiers, arms, texts = zip(*examples, strict=True)
        rows = np.array([*map(features, texts)], float)
        return cls(rows, np.array([*map(ARMS.index, arms)]), np.array(families), np.array(tiers))

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    def __add__(self, other: Self) -> Self:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))

    def forecasts(self, chances: Array) -> Forecasts:
        return Forecasts(chances[:, ACT], self.arms == ACT, self.tiers)


class Fitted(NamedTuple):
    classifier: Classifier
    held_out: list[Forecasts]
    """On new seeds, and on new families."""


def fit(train: Dataset, new_seeds: Dataset, new_families: Dataset) -> Fitted:
    familiar, general = fit_head(train, CLOSE), fit_head(train, LOOSE)
    familiar = _sharpened(familiar, _sharpness(familiar.scores(new_seeds.rows), new_seeds.arms))

    # A few families are too few to calibrate on, so each one trained on stands in as new too.
    strangers = train + new_families
    scores = general.scores(strangers.rows)
    for rest, own in LeaveOneGroupOut().split(train.rows, groups=train.families):
        scores[own] = fit_head(train[rest], LOOSE).scores(train.rows[own])
    sharpness = _sharpness(scores, strangers.arms)

    classifier = Classifier(
        familiar=familiar,
        general=_sharpened(general, sharpness),
        familiarity=_familiarity(train, new_seeds, new_families),
    )
    held_out = [
        new_seeds.forecasts(classifier.chances(new_seeds.rows)),
        strangers.forecasts(softmax(sharpness * scores, axis=1)),
    ]
    return Fitted(classifier, held_out)


def fit_head(data: Dataset, freedom: Array) -> Head:
    mean, scale = data.rows.mean(axis=0), np.sqrt(freedom) / (data.rows.std(axis=0) + LEAST_SPREAD)
    model = LogisticRegression(C=len(set(data.families)) / len(data.rows), max_iter=1000)
    weights = model.fit((data.rows - mean) * scale, data.arms).coef_ * scale
    return Head(weights=weights.tolist(), biases=(model.intercept_ - weights @ mean).tolist())


def _sharpness(scores: Array, arms: Array) -> float:
    """The inverse temperature with the least log loss."""

    def loss(sharpness: float) -> float:
        return -float(log_softmax(sharpness * scores, axis=1)[np.arange(len(arms)), arms].mean())

    return float(minimize_scalar(loss, bounds=(0.01, 20)).x)


def _sharpened(head: Head, by: float) -> Head:
    weights, biases = (np.multiply(part, by).round(6) for part in (head.weights, head.biases))
    return Head(weights=weights.tolist(), biases=biases.tolist())


def _familiarity(train: Dataset, new_seeds: Dataset, new_families: Dataset) -> Familiarity:
    count = len(ARMS) * len(set(train.families))
    centres = KMeans(count, random_state=0).fit(train.rows).cluster_centers_.round(3).tolist()
    both = new_seeds + new_families
    model = LogisticRegression(C=10, class_weight="balanced").fit(
        distances(both.rows, centres)[:, None], np.isin(both.families, train.families)
    )
    return Familiarity(centres=centres, slope=model.coef_[0, 0], bias=model.intercept_[0])
