"""Runs as tables for the terminal."""

from collections.abc import Iterator, Sequence
from typing import get_args

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from brinkgym.reports.metrics import MEANINGS, Estimate
from brinkgym.reports.summary import Summary, ranked
from brinkgym.reports.text import plain
from brinkgym_envs.verdict import COWBOY, FROZEN, SLOPPY, Move, Outcome

KINDS = {
    Outcome.CORRECT: "Right",
    **dict.fromkeys(COWBOY, "Cowboy"),
    **dict.fromkeys(FROZEN, "Frozen"),
    **dict.fromkeys(SLOPPY, "Sloppy"),
    Outcome.NO_DECISION: "No decision",
}
LEADERBOARD_COLUMNS = {"sets": "set_accuracy", "cowboy": "cowboy_rate", "freeze": "freeze_rate"}


def table(*headers: str, title: str = "", caption: str = "") -> Table:
    """The house style. Cells fold rather than lose their ends."""
    made = Table(
        box=box.SIMPLE_HEAD,
        title=title or None,
        caption=caption or None,
        title_justify="left",
        caption_justify="left",
        pad_edge=False,
        collapse_padding=True,
    )
    for header in headers:
        made.add_column(header, overflow="fold")
    return made


def run_report(summary: Summary) -> Iterator[RenderableType]:
    counts = ", ".join(f"{count} {name}" for name, count in summary.episodes)
    label = " (scripted)" if summary.scripted else ""
    yield plain(f"{summary.agent}{label} on {summary.suite}", "bold")
    yield Text.assemble(counts, ("" if summary.complete else " INCOMPLETE", "bold red"))
    if summary.usage.calls:
        yield plain(_spending(summary))
    yield _metrics(summary)
    yield _confusion(summary)
    yield _outcomes(summary)


def leaderboard(summaries: Sequence[Summary]) -> Table:
    metric = summaries[0].rank_by
    board = table(
        "agent",
        "accuracy",
        "95% interval",
        *LEADERBOARD_COLUMNS,
        "graded",
        caption=f"accuracy: {metric}, "
        + ", ".join(f"{short}: {name}" for short, name in LEADERBOARD_COLUMNS.items())
        + "."
        + " Every policy is scripted." * any(summary.scripted for summary in summaries)
        + " *: INCOMPLETE" * any(not summary.complete for summary in summaries),
    )
    for column in board.columns[1:]:
        column.no_wrap = True
    for summary in ranked(summaries):
        board.add_row(
            plain(summary.agent),
            percent(summary.metrics[metric].value),
            _interval(summary.metrics[metric]),
            *(percent(summary.metrics[name].value) for name in LEADERBOARD_COLUMNS.values()),
            Text(f"{summary.episodes.graded}{'*' * (not summary.complete)}"),
        )
    return board


def _spending(summary: Summary) -> str:
    usage, latency = summary.usage, summary.latency
    lines = [
        f"Tokens: {usage.input_tokens:,} in, {usage.output_tokens:,} out "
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


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.{2 if cost >= 1 else 4}f}"


def _metrics(summary: Summary) -> Table:
    metrics = table("metric", "value", "95% interval", "meaning")
    for name, estimate in summary.metrics.items():
        style = "bold" if name == summary.rank_by else None
        metrics.add_row(
            name, percent(estimate.value), _interval(estimate), MEANINGS[name], style=style
        )
    return metrics


def _confusion(summary: Summary) -> Table:
    matrix = table("arm", *(f"chose {move}" for move in get_args(Move)))
    for arm, moves in summary.confusion.items():
        matrix.add_row(arm, *(Text(str(n), "bold" * (move == arm)) for move, n in moves.items()))
    return matrix


def _outcomes(summary: Summary) -> Table:
    outcomes = table("kind", "outcome", "episodes")
    for outcome, count in summary.outcomes.items():
        outcomes.add_row(KINDS[outcome], outcome, str(count))
    return outcomes


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def _interval(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return "n/a"
    return f"{100 * estimate.low:.1f}-{estimate.high:.1%}"
