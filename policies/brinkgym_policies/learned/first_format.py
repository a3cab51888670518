"""Gates saved in format 1, which blend their two classifiers and have one set of thresholds.

Do not reorder the fields: a stored run identifies its gate by a digest of them.
"""

import numpy as np
from scipy.special import expit

from brinkgym_envs.core.data import Data
from brinkgym_envs.runtime.gate.answers import GateAnswer
from brinkgym_envs.runtime.gate.case import Case
from brinkgym_policies.learned.features import features
from brinkgym_policies.learned.model import (
    ACT,
    AllThresholds,
    Array,
    Centres,
    Head,
    Weight,
    answer,
    distances,
    threshold_of,
)


class GradedFamiliarity(Data):
    """The probability that a text is like the training texts, by distance to the nearest centre."""

    centres: Centres
    slope: Weight
    bias: Weight

    def of(self, rows: Array) -> Array:
        return np.asarray(expit(self.slope * distances(rows, self.centres) + self.bias))


class Blend(Data):
    familiar: Head
    general: Head
    familiarity: GradedFamiliarity

    def chances(self, rows: Array) -> Array:
        share = self.familiarity.of(rows)[:, None]
        familiar, general = self.familiar.chances(rows), self.general.chances(rows)
        return np.asarray(share * familiar + (1 - share) * general)


class BlendedGate(Data):
    format_version: int
    features_version: int
    feature_names: tuple[str, ...]
    thresholds: AllThresholds
    classifier: Blend

    def __call__(self, case: Case, trial: int) -> GateAnswer:
        chance = self.classifier.chances(features(case.opening.request)[None])[0, ACT]
        return answer(chance, threshold_of(case, self.thresholds))
