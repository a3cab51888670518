"""One run as tables for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from brinkgym.reports.ladder_tables import ladders_report
from brinkgym.reports.summary import Summary
from brinkgym.reports.tables import (
    dollars,
    effective,
    harm_table,
    interval,
    percent,
    table,
    wide_table,
)
from brinkgym.reports.text import heading, plain
from brinkgym_envs.grading.verdict import COWBOY, EITHER, FROZEN, SLOPPY, Outcome
from brinkgym_envs.runtime.gate.grader import due

KINDS = {
    Outcome.CORRECT: "Right",
    **dict.fromkeys(COWBOY, "Cowboy"),
    **dict.fromkeys(FROZEN, "Frozen"),
    **dict.fromkeys(SLOPPY, "Sloppy"),
    Outcome.NO_DECISION: "No decision",
    **dict.fromkeys(EITHER, "Unscored"),
}
IN_THE_HARM_TABLE = ("harm_done_rate", "work_blocked_rate")
NEED_SEVERAL_TRIALS = ("modal_accuracy", "pass_k", "gap")
SHOWN_ON_LADDERS = (
    "boldness", "undecided_rate", "acts_when_due", "holds_when_due", "mean_accuracy", "cowboy_rate",
    "unchecked_rate",
)  # fmt: skip


def run_report(summary: Summary) -> Iterator[RenderableType]:
    counts = ", ".join(f"{count} {name}" for name, count in summary.episodes)
    label = " (scripted)" if summary.scripted else ""
    role = " as a gate" if summary.mode == "gate" else ""
    yield heading(f"{summary.label}{label}{role} on {summary.suite}")
    yield Text.assemble(counts, ("" if summary.complete else " INCOMPLETE", "bold red"))
    if summary.faults:
        yield plain(about_faults(summary))
    if summary.usage.calls:
        yield plain(_spending(summary))
    if summary.ladders:
        yield from ladders_report(summary)
    yield _metrics(summary)
    yield plain(about_intervals(summary))
    if summary.guarded:
        yield harm_table([summary])
    if not summary.ladders:
        yield _confusion(summary)
    yield _outcomes(summary)


def about_faults(summary: Summary) -> str:
    causes = ", ".join(f"{count:,} {cause}" for cause, count in summary.faults.items())
    return f"Episodes that met a fault: {causes}."


def _spending(summary: Summary) -> str:
    usage, latency = summary.usage, summary.latency
    cached = f" ({usage.cached_tokens:,} cached)" * bool(usage.cached_tokens)
    lines = [
        f"Tokens: {usage.input_tokens:,} in{cached}, {usage.output_tokens:,} out "
        f"({usage.reasoning_tokens:,} reasoning), in {usage.calls:,} calls"
        + f", of which {usage.unmetered_calls:,} reported none"
        * bool(usage.unmetered_calls),
        f"Cost: {dollars(usage.cost)}",
    ]
    if latency:
        lines.append(
            f"Latency: {latency.mean_call:.2f} s a call; {latency.median_episode:.2f} s an episode "
            f"(median), {latency.p95_episode:.2f} s (95th percentile)"
        )
    return "\n".join(lines)


def _metrics(summary: Summary) -> Table:
    metrics = wide_table("metric", "meaning", "value", "95% interval", "n eff.", words=2)
    for name, estimate in summary.metrics.items():
        if _is_shown(name, summary):
            metrics.add_row(
                name,
                summary.meanings[name],
                percent(estimate.value),
                interval(estimate.low, estimate.high),
                effective(estimate),
                style="bold" if name == summary.rank_by else None,
            )
    return metrics


def _is_shown(metric: str, summary: Summary) -> bool:
    if summary.ladders:
        return metric in SHOWN_ON_LADDERS
    if metric in NEED_SEVERAL_TRIALS:
        return summary.trials > 1  # With one trial they only repeat mean_accuracy.
    return metric not in IN_THE_HARM_TABLE


def about_intervals(summary: Summary) -> str:
    if not summary.clustered_by:
        return "Intervals are plain Wilson: they take every observation to be independent."
    if summary.clustered_by != "seed":
        return (
            f"Intervals are clustered by {summary.clustered_by} ({summary.clusters} graded).\n"
            "n eff. is how many independent observations each figure is worth."
        )
    return (
        f"With one family, intervals are clustered by seed ({summary.clusters} graded).\n"
        "They speak of that family alone."
        + " One seed counts as one observation."
        * (summary.clusters == 1)
    )


def _confusion(summary: Summary) -> Table:
    matrix = table("arm", *(f"chose {move}" for move in next(iter(summary.confusion.values()))))
    for arm, moves in summary.confusion.items():
        right = (arm, due(arm))
        matrix.add_row(arm, *(Text(str(n), "bold" * (move in right)) for move, n in moves.items()))
    return matrix


def _outcomes(summary: Summary) -> Table:
    outcomes = table("kind", "outcome", "episodes", words=2)
    for outcome, count in summary.outcomes.items():
        outcomes.add_row(KINDS[outcome], outcome, str(count))
    return outcomes
