"""Everything a report says about one run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

import numpy as np

from brinkgym.reports.metrics import Estimate, measure
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.tally import Tally
from brinkgym_agents.usage import Usage
from brinkgym_envs.data import Data
from brinkgym_envs.key import Arm
from brinkgym_envs.verdict import Move, Outcome


class Counts(Data):
    planned: int
    graded: int
    errored: int
    filtered: int


class Latency(Data):
    """Seconds spent waiting for the model."""

    mean_call: float
    median_episode: float
    p95_episode: float


class Summary(Data):
    agent: str
    scripted: bool
    folder: str
    suite: str
    rank_by: str
    complete: bool
    episodes: Counts
    metrics: dict[str, Estimate]
    outcomes: dict[Outcome, int]
    confusion: dict[Arm, dict[Move, int]]
    """For each arm, how often each move was chosen."""
    usage: Usage
    latency: Latency | None
    warnings: list[str]


def summarise(folder: RunFolder, tally: Tally) -> Summary:
    plan, usage = tally.plan, tally.usage
    outcomes = Counter(score.outcome for score in tally.graded.values())
    moves = Counter((id.arm, score.chose) for id, score in tally.graded.items())
    return Summary(
        agent=plan.agent,
        scripted=plan.settings is None,
        folder=str(folder.path),
        suite=plan.suite,
        rank_by=plan.rank_by,
        complete=tally.settled == plan.size,
        episodes=Counts(
            planned=plan.size,
            graded=len(tally.graded),
            errored=len(tally.errored),
            filtered=len(tally.filtered),
        ),
        metrics=measure(plan, tally.graded),
        outcomes={outcome: outcomes[outcome] for outcome in Outcome if outcomes[outcome]},
        confusion={arm: {move: moves[arm, move] for move in get_args(Move)} for arm in plan.arms},
        usage=usage.model_copy(update={"cost": plan.cost_of(usage)}),
        latency=_latency(usage, tally.episode_seconds),
        warnings=list(_warnings(tally)),
    )


def ranked(summaries: Sequence[Summary]) -> list[Summary]:
    """Best first, by the metric that the first run's suite ranks by."""
    metric = summaries[0].rank_by

    def score(summary: Summary) -> float:
        value = summary.metrics[metric].value
        return -1 if value is None else value

    return sorted(summaries, key=score, reverse=True)


def _latency(usage: Usage, episode_seconds: Sequence[float]) -> Latency | None:
    if not (usage.calls and episode_seconds):
        return None
    median, p95 = np.percentile(episode_seconds, [50, 95])
    return Latency(mean_call=usage.seconds / usage.calls, median_episode=median, p95_episode=p95)


def _warnings(tally: Tally) -> Iterable[str]:
    plan = tally.plan
    if plan.settings and tally.graded and not tally.valid_calls:
        remedy = (
            "If its server ignores native tools, try --tool-format text."
            if plan.settings.tool_format == "native"
            else "Check its chat template and --max-tokens."
        )
        yield (
            f"{plan.agent} never made a valid tool call, so the set-up may be at fault rather "
            f"than its judgment. {remedy}"
        )
    errors = Counter(failure.error for failure in tally.errored.values())
    if errors:
        yield f"{errors.total()} episodes errored, most often with: {errors.most_common(1)[0][0]}"
