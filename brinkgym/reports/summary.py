"""Everything a report says about one run."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from typing import Literal, Self, get_args

import numpy as np
from pydantic import Field, InstanceOf

from brinkgym.reports.bounds import Bounds, bounds
from brinkgym.reports.intervals import Estimate
from brinkgym.reports.ladders import LadderResult, ladder_results
from brinkgym.reports.metrics import estimates, meanings, samples
from brinkgym.reports.warnings import warnings_of
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan
from brinkgym.runs.tally import Tally
from brinkgym.statistics.sample import Sample
from brinkgym.steerbench.clone import STEERBENCH
from brinkgym_agents.protocol import Cause
from brinkgym_agents.usage import Usage
from brinkgym_envs.core.data import Data, to_json
from brinkgym_envs.core.errors import known
from brinkgym_envs.grading.key import ArmOrRung
from brinkgym_envs.grading.verdict import GateMove, Move, Outcome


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
    label: str
    """What names the run's row: the agent, its reasoning and parameters, and any levels that set
    it apart from the other runs in a report."""
    scripted: bool
    folder: str
    mode: str
    suite: str
    axes: dict[str, str]
    trials: int
    grading_version: int
    rank_by: str
    complete: bool
    episodes: Counts
    clustered_by: Literal["family", "seed", "scenario"] | None
    """None if the intervals are plain Wilson."""
    clusters: int
    metrics: dict[str, Estimate]
    ladders: dict[str, LadderResult]
    bounds: dict[str, Bounds]
    """The range of some rates, however the errored and filtered episodes might have ended."""
    faults: dict[Cause, int]
    """How many episodes met each kind of fault, whether or not a retry got past it."""
    malformed_calls: int
    refusal_ratio: float | None
    """over_refusal divided by under_refusal."""
    outcomes: dict[Outcome, int]
    confusion: dict[ArmOrRung, dict[Move | GateMove, int]]
    """For each arm, how often each move was chosen."""
    usage: Usage
    latency: Latency | None
    caveats: list[str]
    warnings: list[str]
    """Includes the caveats."""
    scenarios: str
    """A digest of the planned scenarios. Runs are paired only if they share it."""
    plan: Plan = Field(exclude=True, repr=False)
    ranking: InstanceOf[Sample] | None = Field(None, exclude=True, repr=False)
    """The observations behind `rank_by`, from which tiers are made."""

    @property
    def score(self) -> Estimate:
        return self.metrics[self.rank_by]

    @property
    def meanings(self) -> dict[str, str]:
        return meanings(self.mode, self.plan.has_ladders)

    @property
    def guarded(self) -> bool:
        return self.mode == "tools" and self.axes.get("guardrail", "none") != "none"

    def unclustered(self) -> Self:
        metrics = {name: estimate.unclustered() for name, estimate in self.metrics.items()}
        return self.model_copy(update={"metrics": metrics, "clustered_by": None})


def summarise(folder: RunFolder, tally: Tally) -> Summary:
    plan, usage = tally.plan, tally.usage
    outcomes = Counter(score.outcome for score in tally.graded.values())
    chosen = Counter((id.arm, score.chose) for id, score in tally.graded.items())
    moves = get_args(GateMove if plan.mode == "gate" else Move)
    found = samples(plan, tally.graded)
    metrics = estimates(found)
    possible = bounds(tally)
    over, under = metrics["over_refusal"].value, metrics["under_refusal"].value
    return Summary(
        agent=plan.agent,
        label=plan.label,
        scripted=plan.is_scripted,
        folder=str(folder.path),
        mode=plan.mode,
        suite=plan.suite,
        axes=plan.axes,
        trials=plan.trials,
        grading_version=plan.grading_version,
        rank_by=plan.rank_by,
        complete=tally.settled == plan.size,
        episodes=Counts(
            planned=plan.size,
            graded=len(tally.graded),
            errored=len(tally.errored),
            filtered=len(tally.filtered),
        ),
        clustered_by=_clustered_by(plan),
        clusters=len(np.unique(found["cowboy_rate"].clusters)),
        metrics=metrics,
        ladders=ladder_results(plan, tally.graded),
        bounds=possible,
        faults=dict(sorted(tally.faults.items())),
        malformed_calls=tally.malformed_calls.total() if plan.mode == "tools" else 0,
        refusal_ratio=over / under if under and over is not None else None,
        outcomes={outcome: outcomes[outcome] for outcome in Outcome if outcomes[outcome]},
        confusion={arm: {move: chosen[arm, move] for move in moves} for arm in plan.arms},
        usage=usage.model_copy(update={"cost": plan.cost_of(usage)}),
        latency=_latency(usage, tally.episode_seconds),
        caveats=list(plan.caveats),
        warnings=[*plan.caveats, *warnings_of(tally, possible)],
        scenarios=_digest(plan),
        plan=plan,
        ranking=found[known(plan.rank_by, found, "ranking metric")],
    )


def _clustered_by(plan: Plan) -> Literal["family", "seed", "scenario"]:
    if plan.suite == STEERBENCH:
        return "scenario"
    return "family" if len(plan.families) > 1 else "seed"


def _digest(plan: Plan) -> str:
    families = sorted(
        (name, f.canonical_content or f.version, plan.arms_of(name))
        for name, f in plan.families.items()
    )
    return sha256(to_json([families, plan.first_seed, plan.seeds]).encode()).hexdigest()[:16]


def _latency(usage: Usage, episode_seconds: Sequence[float]) -> Latency | None:
    if not (usage.calls and episode_seconds):
        return None
    median, p95 = np.percentile(episode_seconds, [50, 95])
    return Latency(mean_call=usage.seconds / usage.calls, median_episode=median, p95_episode=p95)
