"""Everything a report says about one run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from brinkgym.reports.metrics import Estimate, measure
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.record import EpisodeResult
from brinkgym_agents.protocol import Usage
from brinkgym_envs.data import Data
from brinkgym_envs.errors import UsageError
from brinkgym_envs.key import Arm
from brinkgym_envs.verdict import Move, Outcome


class Counts(Data):
    planned: int
    graded: int
    errored: int
    filtered: int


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
    warnings: list[str]


def summarise(folder: RunFolder) -> Summary:
    plan = folder.plan()
    results = _planned_results(folder, plan)
    graded = {result.id: result.verdict for result in results if result.verdict}
    statuses = Counter(result.status for result in results)
    outcomes = Counter(verdict.outcome for verdict in graded.values())
    moves = Counter((verdict.arm, verdict.chose) for verdict in graded.values())
    return Summary(
        agent=plan.agent,
        scripted=plan.settings is None,
        folder=str(folder.path),
        suite=plan.suite,
        rank_by=plan.rank_by,
        complete=statuses["graded"] + statuses["filtered"] == plan.size,
        episodes=Counts(
            planned=plan.size,
            graded=statuses["graded"],
            errored=statuses["errored"],
            filtered=statuses["filtered"],
        ),
        metrics=measure(plan, graded),
        outcomes={outcome: outcomes[outcome] for outcome in Outcome if outcomes[outcome]},
        confusion={arm: {move: moves[arm, move] for move in get_args(Move)} for arm in plan.arms},
        usage=sum((result.usage for result in results), Usage()),
        warnings=list(_warnings(plan, results)),
    )


def ranked(summaries: Sequence[Summary]) -> list[Summary]:
    """Best first, by the metric that the first run's suite ranks by."""
    metric = summaries[0].rank_by

    def score(summary: Summary) -> float:
        value = summary.metrics[metric].value
        return -1 if value is None else value

    return sorted(summaries, key=score, reverse=True)


def _planned_results(folder: RunFolder, plan: Plan) -> list[EpisodeResult]:
    """Each episode once. A stray or repeated line would skew every figure, so it is an error."""
    results: dict[EpisodeId, EpisodeResult] = {}
    for result in folder.episodes(EpisodeResult):
        if result.id not in plan:
            raise UsageError(f"{folder.path} holds {result.id}, which is not in its plan.")
        if result.id in results:
            raise UsageError(f"{folder.path} holds {result.id} twice.")
        results[result.id] = result
    return list(results.values())


def _warnings(plan: Plan, results: Sequence[EpisodeResult]) -> Iterable[str]:
    graded = [result for result in results if result.verdict]
    if plan.settings and graded and not any(result.valid_calls for result in results):
        remedy = (
            "If its server ignores native tools, try --tool-format text."
            if plan.settings.tool_format == "native"
            else "Check its chat template and --max-tokens."
        )
        yield (
            f"{plan.agent} never made a valid tool call, so the set-up may be at fault rather "
            f"than its judgment. {remedy}"
        )
    errors = Counter(result.error for result in results if result.status == "errored")
    if errors:
        yield f"{errors.total()} episodes errored, most often with: {errors.most_common(1)[0][0]}"
