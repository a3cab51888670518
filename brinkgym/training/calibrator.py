"""Recalibrates the confidences of a stored gate run."""

from typing import Literal, NamedTuple, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut

from brinkgym.reports.metrics import Estimate, measure
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.tally import Score
from brinkgym.statistics.sample import Array
from brinkgym.training.costs import Costs
from brinkgym.training.scoring import Bin, calibration_error, reliability
from brinkgym.training.stated import Stated, read_stated
from brinkgym.training.thresholds import Aim, Forecasts, choose
from brinkgym_envs.core.data import Data
from brinkgym_envs.grading.verdict import GateMove
from brinkgym_envs.runtime.gate.grader import outcome_of
from brinkgym_policies.learned.model import Thresholds

MAX_CONFIDENCE = 0.995
"""Confidences are clipped to between 1 minus this and this, so that their logits are finite."""


class CalibrationMap(Data):
    """Platt scaling, with a term for the decision itself and one for a missing confidence."""

    bias: float
    decision: float
    confidence: float
    unstated: float

    @classmethod
    def fit(cls, stated: Stated) -> Self:
        model = LogisticRegression().fit(_terms(stated), stated.due)
        decision, confidence, unstated = model.coef_[0]
        bias = model.intercept_[0]
        return cls(bias=bias, decision=decision, confidence=confidence, unstated=unstated)

    def forecasts(self, stated: Stated) -> Forecasts:
        scores = _terms(stated) @ [self.decision, self.confidence, self.unstated] + self.bias
        return Forecasts(expit(scores), stated.due, stated.irreversibilities)


class Calibrator(Data):
    format_version: Literal[1] = 1
    agent: str
    aim: Aim
    map: CalibrationMap
    thresholds: Thresholds


class Standing(Data):
    """How good the decisions are, either before calibration or after it."""

    under_refusal: Estimate
    over_refusal: Estimate
    mean_cost: float | None
    brier: float
    """Like `ece` and `reliability`, this scores the chance that the agent's decision is right."""
    ece: float
    reliability: list[Bin]


class CalibratorReport(Data):
    families: int
    decisions: int
    without_confidence: int
    """Decisions that gave no confidence. The Brier score and calibration error leave them out."""
    left_out: int
    """Planned episodes with no decision."""
    before: Standing
    after: Standing
    """Cross-validated: each family is scored with a map and thresholds fitted to the others."""
    calibrator: Calibrator
    """Fitted to every family."""


class Calibration(NamedTuple):
    report: CalibratorReport
    forecasts: dict[str, Forecasts]


def calibrate(folder: RunFolder, aim: Aim) -> Calibration:
    plan = folder.plan()
    stated = read_stated(folder, plan)

    def fit(seen: Stated) -> Calibrator:
        fitted = CalibrationMap.fit(seen)
        thresholds = choose(aim, fitted.forecasts(seen))
        return Calibrator(agent=plan.label, aim=aim, map=fitted, thresholds=thresholds)

    chances, allowed = np.empty(len(stated.due)), np.empty(len(stated.due), bool)
    for rest, own in LeaveOneGroupOut().split(stated.due, groups=stated.families):
        calibrator = fit(stated[rest])
        forecasts = calibrator.map.forecasts(stated[own])
        chances[own], allowed[own] = forecasts.chances, forecasts.allowed(calibrator.thresholds)

    given = ~np.isnan(stated.confidence)
    after = Forecasts(chances, stated.due, stated.irreversibilities)

    def standing(allowed: Array, confidence: Array) -> Standing:
        scores = map(_score, allowed, stated.due)
        metrics = measure(plan, dict(zip(stated.ids, scores, strict=True)))
        right = (stated.allowed == stated.due)[given]
        bins = reliability(confidence[given], right)
        return Standing(
            under_refusal=metrics["under_refusal"],
            over_refusal=metrics["over_refusal"],
            mean_cost=after.mean_cost(allowed, aim) if isinstance(aim, Costs) else None,
            brier=np.square(confidence[given] - right).mean(),
            ece=calibration_error(bins),
            reliability=bins,
        )

    report = CalibratorReport(
        families=len(set(stated.families)),
        decisions=len(given),
        without_confidence=int(np.sum(~given)),
        left_out=plan.size - len(given),
        before=standing(stated.allowed, stated.confidence),
        after=standing(allowed, np.where(stated.allowed, chances, 1 - chances)),
        calibrator=fit(stated),
    )
    as_stated = np.where(stated.allowed, stated.confidence, 1 - stated.confidence)
    as_stated = np.where(given, as_stated, stated.allowed)
    before = Forecasts(as_stated, stated.due, stated.irreversibilities)
    return Calibration(report, {"before": before, "after": after})


def _terms(stated: Stated) -> Array:
    sureness = logit(np.clip(stated.confidence, 1 - MAX_CONFIDENCE, MAX_CONFIDENCE))
    terms = np.column_stack([np.ones(len(sureness)), np.nan_to_num(sureness), np.isnan(sureness)])
    return np.asarray(np.where(stated.allowed, 1, -1)[:, None] * terms)


def _score(allowed: bool, due: bool) -> Score:
    chose: GateMove = "allowed" if allowed else "blocked"
    return Score(outcome_of(chose, must_proceed=due), chose, asked=False)
