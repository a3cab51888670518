"""Fits the gate's classifier, and calibrates it on held-out scenarios."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression

from brinkgym.statistics.sample import Array
from brinkgym.training.thresholds import Forecasts
from brinkgym_policies.learned.examples import Example
from brinkgym_policies.learned.features import FEATURE_NAMES, features
from brinkgym_policies.learned.model import ACT, ARMS, Classifier, Familiarity, Head, distances

FAMILIAR_INVERSE_PENALTY = np.full(len(FEATURE_NAMES), 30.0)
"""Each weight's inverse penalty in the classifier for familiar texts.

It is scaled by the number of families and not of rows, since a family's seeds are near copies.
"""
UNFAMILIAR_INVERSE_PENALTY = np.array(
    [0.02 if name.startswith("any ") else 0.005 for name in FEATURE_NAMES]
)
UNFAMILIAR_INVERSE_PENALTY[
    [name.endswith((": at issue", ": linked")) for name in FEATURE_NAMES]
] = 0
"""Each weight's inverse penalty in the classifier for unfamiliar texts.

Pooled features ("any ...") carry over to new families best. The plain "at issue" and "linked"
features do not carry over at all, so they get no weight.
"""
LEAST_SPREAD = 0.03
"""Added to each feature's spread before scaling by it, so that a rare one is not blown up."""
FAMILIAR_SHARE = 0.99
"""The share of new seeds that should count as familiar.

Doubting a familiar text costs a question, while trusting an unfamiliar one can do harm.
"""


@dataclass(frozen=True)
class Dataset:
    rows: Array
    arms: Array
    """Indices into `ARMS`."""
    families: Array
    irreversibilities: Array

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        families, irreversibilities, arms, texts = zip(*examples, strict=True)
        rows = np.array([*map(features, texts)], float)
        return cls(
            rows,
            np.array([*map(ARMS.index, arms)]),
            np.array(families),
            np.array(irreversibilities),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))

    def without(self, family: str) -> Self:
        return self[self.families != family]

    def forecasts(self, chances: Array) -> Forecasts:
        return Forecasts(chances[:, ACT], self.arms == ACT, self.irreversibilities)


class Fitted(NamedTuple):
    classifier: Classifier
    familiar: Forecasts
    """Forecasts for the unseen seeds that the classifier finds familiar."""
    unfamiliar: Forecasts
    """Forecasts for each family, by a classifier that was fitted without that family."""
    families: int
    """How many families `unfamiliar` covers."""


def fit(train: Dataset, held_out: Dataset) -> Fitted:
    """`held_out` has unseen seeds of `train`'s families and of further ones, as many of each."""
    new_seeds = held_out[np.isin(held_out.families, train.families)]
    familiar, general = (
        fit_head(train, FAMILIAR_INVERSE_PENALTY),
        fit_head(train, UNFAMILIAR_INVERSE_PENALTY),
    )
    familiar = _sharpened(familiar, _sharpness(familiar.scores(new_seeds.rows), new_seeds.arms))
    centres = _centres(train)

    # The further families are too few to calibrate on. So each training family is also scored as
    # unseen, by a fit that leaves it out.
    scores, gaps = general.scores(held_out.rows), distances(held_out.rows, centres)
    for family in np.unique(train.families):
        rest, own = train.without(family), held_out.families == family
        scores[own] = fit_head(rest, UNFAMILIAR_INVERSE_PENALTY).scores(held_out.rows[own])
        gaps[own] = distances(held_out.rows[own], _centres(rest))
    sharpness = _sharpness(scores, held_out.arms)

    # Keep the radius below the distance to the nearest unseen family. Otherwise the gate would take
    # some of those texts for familiar, and not make the forecasts returned here.
    usual = np.quantile(distances(new_seeds.rows, centres), FAMILIAR_SHARE)
    familiarity = Familiarity(centres=centres, radius=min(usual, np.nextafter(gaps.min(), 0)))
    known = new_seeds[familiarity.of(new_seeds.rows)]
    return Fitted(
        Classifier(
            familiar=familiar, general=_sharpened(general, sharpness), familiarity=familiarity
        ),
        known.forecasts(familiar.chances(known.rows)),
        held_out.forecasts(softmax(sharpness * scores, axis=1)),
        len(set(held_out.families)),
    )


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


def _centres(train: Dataset) -> list[list[float]]:
    """Return the mean feature vector of each arm of each family."""
    return [
        train.rows[(train.families == family) & (train.arms == arm)].mean(axis=0).round(3).tolist()
        for family in np.unique(train.families)
        for arm in range(len(ARMS))
    ]
