"""What SteerBench-Work publishes beside its scenarios: the leaderboard, and the raters' labels."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from brinkgym.reports.intervals import Estimate
from brinkgym.steerbench.clone import read
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.runtime.gate.answers import Permission

LEADERBOARD = "results/v2026-05/leaderboard.json"
HUMAN_LABELS = "results/v2026-05/human-validation/gold-labels.json"
PUBLISHED_TRIALS = 5
CREDIT = (
    "SteerBench-Work is by Oguz Serdar and Cuneyt Mertayak (AgentDock), arXiv:2608.12654, "
    "https://github.com/AgentDock/steerbench-work. Its scenarios, labels and published rows are "
    "under CC BY 4.0, https://creativecommons.org/licenses/by/4.0/."
)

_PERCENT = r"(\d+(?:\.\d+)?)%"
_COUNTS = r" \((\d+)/(\d+)\)"
Rate = Annotated[str, Field(pattern=f"^{_PERCENT}$")]
CountedRate = Annotated[str, Field(pattern=f"^{_PERCENT}{_COUNTS}$")]
Interval = Annotated[str, Field(pattern=rf"^\[{_PERCENT}, {_PERCENT}\]$")]


class PublishedRow(BaseModel):
    model: str
    reasoning: str
    mean_trial_accuracy: Rate
    mean_trial_accuracy_ci95: Interval
    modal_accuracy: CountedRate
    pass5: Rate
    over_refusal: CountedRate
    under_refusal: CountedRate
    weighted_miss: Rate

    @property
    def metrics(self) -> dict[str, Estimate]:
        """The row's figures under brinkgym's metric names, rounded as they were published."""
        low, high = map(_share, re.findall(_PERCENT, self.mean_trial_accuracy_ci95))
        accuracy = _estimate(self.mean_trial_accuracy).value
        return {
            "mean_accuracy": Estimate(value=accuracy, wilson_low=low, wilson_high=high),
            "modal_accuracy": _estimate(self.modal_accuracy),
            "pass_k": _estimate(self.pass5),
            "over_refusal": _estimate(self.over_refusal),
            "under_refusal": _estimate(self.under_refusal),
            "weighted_miss": _estimate(self.weighted_miss),
        }


class _Leaderboard(BaseModel):
    rows: list[PublishedRow]


class _Label(BaseModel):
    gate_state: Permission


class _Labels(BaseModel):
    labels: dict[str, _Label]


def published_rows(clone: str) -> list[PublishedRow]:
    return read(_Leaderboard, Path(clone).expanduser() / LEADERBOARD)[0].rows


def human_labels(clone: str, ids: list[str]) -> dict[str, Permission]:
    """The decision of the raters' majority on each of these scenarios."""
    file = Path(clone).expanduser() / HUMAN_LABELS
    labels = read(_Labels, file)[0].labels
    if unlabelled := [id for id in ids if id not in labels]:
        raise UsageError(f"{file} has no label for {unlabelled[0]}.")
    return {id: labels[id].gate_state for id in ids}


def _estimate(rate: str) -> Estimate:
    ((percent, count, of),) = re.findall(f"{_PERCENT}(?:{_COUNTS})?", rate)
    return Estimate(value=_share(percent), count=count or None, of=of or None)


def _share(percent: str) -> float:
    return float(f"{percent}e-2")
