"""A report's SteerBench-Work section as tables for the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table

from brinkgym.reports.tables import counted, fraction, interval, percent, table, wide_table
from brinkgym.reports.text import heading, plain
from brinkgym.steerbench.results import PUBLISHED_TRIALS
from brinkgym.steerbench.section import Row, SteerBenchSection

SCORED_AGAINST = {"key": "the benchmark's key", "human": "the human raters' majority"}
COUNTED = {
    "modal": "modal_accuracy",
    "over-\nrefusal": "over_refusal",
    "under-\nrefusal": "under_refusal",
}


def steerbench_report(section: SteerBenchSection) -> Iterator[RenderableType]:
    against = SCORED_AGAINST[section.labels]
    yield heading(f"Modal accuracy by functional category, scored against {against}")
    yield _categories(section)
    if section.ranking:
        yield heading("Beside the published rows")
        yield _ranking(section.ranking)
        yield from map(plain, ranking_notes(section.ranking))
    yield plain(section.credit)


def ranking_notes(rows: Sequence[Row]) -> Iterator[str]:
    yield "Ranked by mean accuracy, whose interval here is plain Wilson over all trials."
    yield "Published rows are the benchmark authors' figures, and have no tier."
    yield "Unofficial rows come from brinkgym, and the authors have not validated them."
    if any(row.trials != PUBLISHED_TRIALS for row in rows):
        yield f"Modal accuracy and pass_k compare only between rows with k = {PUBLISHED_TRIALS}."
    if not all(row.comparable for row in rows):
        yield "!: not comparable with published rows, since the run is incomplete or has a caveat."


def _categories(section: SteerBenchSection) -> Table:
    made = table("category", "modal_accuracy", "scenarios")
    for run in section.by_category:
        made.add_row(plain(run.label))
        for category, rate in run.modal_accuracy.items():
            made.add_row(plain(f"  {category}"), percent(rate.value), fraction(rate))
    return made


def _ranking(rows: Sequence[Row]) -> Table:
    made = wide_table(
        "tier", "agent", "accuracy,\nWilson", "pass_k", *COUNTED, "weighted\nmiss", words=2
    )
    for row in rows:
        accuracy = row.metrics["mean_accuracy"]
        made.add_row(
            str(row.tier or "-"),
            plain(f"{row.label}\n{row.status}" + " !" * (not row.comparable)),
            f"{percent(accuracy.value)}\n{interval(accuracy.wilson_low, accuracy.wilson_high)}",
            f"{percent(row.metrics['pass_k'].value)}\nk = {row.trials}",
            *(counted(row.metrics[name]) for name in COUNTED.values()),
            percent(row.metrics["weighted_miss"].value),
            style="bold" if row.status == "unofficial" else None,
        )
    return made
