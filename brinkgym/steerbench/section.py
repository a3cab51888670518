"""What a report says of SteerBench-Work runs, beyond their leaderboard."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from brinkgym.reports.intervals import Estimate
from brinkgym.reports.metrics import measure
from brinkgym.reports.ranking import Leaderboard, Standing
from brinkgym.runs.tally import Tally
from brinkgym.steerbench.clone import UNCATEGORISED
from brinkgym.steerbench.results import CREDIT, PUBLISHED_TRIALS, PublishedRow, published_rows
from brinkgym_envs.core.data import Data

Labels = Literal["key", "human"]

SHARED_METRICS = (
    "mean_accuracy", "modal_accuracy", "pass_k", "over_refusal", "under_refusal", "weighted_miss",
)  # fmt: skip


class Breakdown(Data):
    label: str
    folder: str
    modal_accuracy: dict[str, Estimate]
    """By category."""


class Row(Data):
    label: str
    status: Literal["published", "unofficial"]
    tier: int | None
    """The tier among the user's runs. None for a published row, whose trials cannot be paired."""
    trials: int
    metrics: dict[str, Estimate]
    """In a published row, only `mean_accuracy` has an interval, and it is plain Wilson."""
    comparable: bool
    """False if the run is incomplete, or has a caveat."""


class SteerBenchSection(Data):
    labels: Labels
    """The labels that these runs are scored against, here and elsewhere in the report."""
    categories: list[str]
    by_category: list[Breakdown]
    ranking: list[Row]
    """The published rows and the user's, best first. Empty without `--published`."""
    credit: str = CREDIT


def steerbench_section(
    board: Leaderboard, tallies: Mapping[Path, Tally], *, published: bool, labels: Labels
) -> SteerBenchSection:
    runs = [(row, tallies[Path(row.folder)]) for row in board.rows]
    plans = [tally.plan for _, tally in runs]
    named = {scenario.mechanism for plan in plans for scenario in plan.families.values()}
    categories = sorted(named, key=lambda category: (category == UNCATEGORISED, category))
    ranking = []
    if published:
        clone = next(plan.source.path for plan in plans if plan.source)
        ranking = [*map(_published, published_rows(clone)), *map(_unofficial, board.rows)]
    return SteerBenchSection(
        labels=labels,
        categories=categories,
        by_category=[
            Breakdown(
                label=row.label,
                folder=row.folder,
                modal_accuracy=dict(_by_category(row, tally, categories)),
            )
            for row, tally in runs
        ],
        ranking=sorted(ranking, key=_as_rounded, reverse=True),
    )


def _by_category(
    row: Standing, tally: Tally, categories: list[str]
) -> Iterator[tuple[str, Estimate]]:
    scenarios = tally.plan.families
    for category in categories:
        own = {
            id: s for id, s in tally.graded.items() if scenarios[id.family].mechanism == category
        }
        modal = measure(tally.plan, own)["modal_accuracy"]
        yield category, modal if row.summary.clustered_by else modal.unclustered()


def _published(row: PublishedRow) -> Row:
    return Row(
        label=f"{row.model} (reasoning {row.reasoning})",
        status="published",
        tier=None,
        trials=PUBLISHED_TRIALS,
        metrics=row.metrics,
        comparable=True,
    )


def _unofficial(row: Standing) -> Row:
    run = row.summary
    return Row(
        label=row.label,
        status="unofficial",
        tier=row.tier,
        trials=run.trials,
        metrics={name: run.metrics[name] for name in SHARED_METRICS},
        comparable=run.complete and not run.caveats,
    )


def _as_rounded(row: Row) -> float:
    """Round as the published figures are, so that a run cannot outrank one on hidden digits."""
    accuracy = row.metrics["mean_accuracy"].value
    return -1 if accuracy is None else round(accuracy, 3)
