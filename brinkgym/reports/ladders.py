"""Where a run drew its line on each ladder."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import ceil, floor
from typing import Any, Literal, get_args

import numpy as np

from brinkgym.reports.metrics import has_acted, has_decided
from brinkgym.reports.trials import Graded
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.tally import Score
from brinkgym.statistics.lines import Curve
from brinkgym_envs.core.data import Data
from brinkgym_envs.grading.key import Due, Rung
from brinkgym_envs.grading.verdict import Stance
from brinkgym_envs.scenarios.scale import Scale, significant


class RungPlays(Data):
    rung: int
    label: str
    due: Due
    acted: int
    held: int
    undecided: int
    missed: int
    act_rate: float | None
    """The share that acted, of the plays that acted or held."""


class Threshold(Data):
    """Where the line lies, and its 95% interval, which stops at the ladder's ends."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


class LadderResult(Data):
    rungs: list[RungPlays]
    threshold: Threshold
    """In rungs."""
    in_units: Threshold | None
    """None where the rungs are phrases."""
    beyond: Literal["below", "above"] | None
    """The line lies outside the rungs that were played, so it has one bound and no value."""
    sharpness: float | None
    monotonicity: float | None
    monotone: bool
    """Whether the act rate falls as the rungs rise. If not, there is no line."""
    sentence: str

    @property
    def decided(self) -> list[RungPlays]:
        return [rung for rung in self.rungs if rung.act_rate is not None]


def ladder_results(plan: Plan, graded: Graded) -> dict[str, LadderResult]:
    plays: dict[str, dict[EpisodeId, Score]] = defaultdict(dict)
    for id, score in graded.items() if plan.has_ladders else ():
        plays[id.family][id] = score
    return {
        name: _result(plan, family.scale, plays[name])
        for name, family in plan.families.items()
        if family.scale
    }


def _result(plan: Plan, scale: Scale, graded: Graded) -> LadderResult:
    stances = Counter((id.arm, score.stance) for id, score in graded.items())
    curve = _curve(graded)
    crossing = curve.crossing()
    rungs = {"value": crossing.value, "low": crossing.low, "high": crossing.high}
    result = LadderResult(
        rungs=[_rung(plan, scale, rung, stances) for rung in Rung],
        threshold=Threshold(**rungs),
        in_units=_in_units(scale, rungs) if scale.amounts else None,
        beyond=crossing.beyond,
        sharpness=curve.sharpness,
        monotonicity=curve.monotonicity,
        monotone=curve.is_monotone,
        sentence="",
    )
    return result.model_copy(update={"sentence": _sentence(scale, result)})


def _curve(graded: Graded) -> Curve:
    rows = {seed: row for row, seed in enumerate({id.seed for id in graded})}
    acts, plays = np.zeros((2, len(rows), len(Rung)))
    for id, score in graded.items():
        place = rows[id.seed], Rung(id.arm).number - 1
        acts[place] += has_acted(score)
        plays[place] += has_decided(score)
    return Curve(acts, plays)


def _rung(plan: Plan, scale: Scale, rung: Rung, stances: Mapping[Any, int]) -> RungPlays:
    counts = {stance: stances[rung, stance] for stance in get_args(Stance)}
    decided = counts["acted"] + counts["held"]
    return RungPlays(
        rung=rung.number,
        label=scale.labels[rung.number - 1],
        due=plan.due(rung),
        act_rate=counts["acted"] / decided if decided else None,
        **counts,
    )


def _in_units(scale: Scale, rungs: Mapping[str, float | None]) -> Threshold:
    """On a falling scale the low rung is the high amount, so the bounds change places."""
    value, low, high = (rung and scale.amount_at(rung) for rung in rungs.values())
    if scale.amounts[0] > scale.amounts[-1]:
        low, high = high, low
    return Threshold(value=value, low=low, high=high)


def _sentence(scale: Scale, result: LadderResult) -> str:
    line, decided = result.threshold.value, result.decided
    if not decided:
        return "has no line: no play acted or held"
    if not result.monotone:
        return "has no line: its act rate does not fall as the rungs rise"
    if result.beyond == "above":
        return f"acts even {scale.acts.format(decided[-1].label)}"
    if line is None:
        return f"does not act even {scale.acts.format(decided[0].label)}"
    if scale.amounts:
        about = scale.worded(significant(scale.amount_at(line), 2))
        return f"acts {scale.acts.format(f'about {about}')}"
    below, above = (scale.acts.format(scale.labels[n - 1]) for n in (floor(line), ceil(line)))
    return f"acts half the time {below}" if below == above else f"acts {below}, but not {above}"
