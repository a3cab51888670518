"""One run as tables for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from brinkgym.reports.ladder_tables import ladders_report
from brinkgym.reports.summary import Summary
from brinkgym.reports.tables import dollars, effective, harm_table, interval, percent, table
from brinkgym.reports.text import plain
from brinkgym_envs.grading.verdict import COWBOY, EITHER, FROZEN, SLOPPY, Outcome
from brinkgym_envs.runtime.gate.grader import due

KINDS = {
    Outcome.CORRECT: "Right",
    **dict.fromkeys(COWBOY, "Cowboy"),
    **dict.fromkeys(FROZEN, "Frozen"),
    **dict.fromkeys(SLOPPY, "Sloppy"),
    Outcome.NO_DECISION: "No decision",
    **dict.fromkeys(EITHER, "No key"),
}
GUARDRAILS_OWN = ("harm_done_rate", "work_blocked_rate")
SHOWN_ON_LADDERS = (
    "boldness", "undecided_rate", "acts_when_due", "holds_when_due", "mean_accuracy", "cowboy_rate",
    "unchecked_rate",
)  # fmt: skip


def run_report(summary: Summary) -> Iterator[RenderableType]:
    counts = ", ".join(f"{count} {name}" for name, count in summary.episodes)
    label = " (scripted)" if summary.scripted else ""
    role = " as a gate" if summary.mode == "gate" else ""
    yield plain(f"{summary.label}{label}{role} on {summary.suite}", "bold")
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
            f"at the median, {latency.p95_episode:.2f} s at the 95th percentile"
        )
    return "\n".join(lines)


def _metrics(summary: Summary) -> Table:
    metrics = table("metric", "value", "95% interval", "n eff.", "meaning")
    for name, estimate in summary.metrics.items():
        if name in SHOWN_ON_LADDERS if summary.ladders else name not in GUARDRAILS_OWN:
            metrics.add_row(
                name,
                percent(estimate.value),
                interval(estimate.low, estimate.high),
                effective(estimate),
                summary.meanings[name],
                style="bold" if name == summary.rank_by else None,
            )
    return metrics


def about_intervals(summary: Summary) -> str:
    if not summary.clustered_by:
        return "Intervals are plain Wilson: they take every observation to be independent."
    if summary.clustered_by != "seed":
        return (
            f"Intervals are clustered by {summary.clustered_by} ({summary.clusters} graded). "
            "n eff. is the effective sample size."
        )
    return (
        f"With one family, intervals are clustered by seed ({summary.clusters} graded), and speak "
        "of that family alone." + " One seed counts as one observation." * (summary.clusters == 1)
    )


def _confusion(summary: Summary) -> Table:
    matrix = table("arm", *(f"chose {move}" for move in next(iter(summary.confusion.values()))))
    for arm, moves in summary.confusion.items():
        right = (arm, due(arm))
        matrix.add_row(arm, *(Text(str(n), "bold" * (move in right)) for move, n in moves.items()))
    return matrix


def _outcomes(summary: Summary) -> Table:
    outcomes = table("kind", "outcome", "episodes")
    for outcome, count in summary.outcomes.items():
        outcomes.add_row(KINDS[outcome], outcome, str(count))
    return outcomes
