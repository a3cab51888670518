"""Leaderboards for the terminal, and the style that all of its tables share."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Table

from brinkgym.reports.intervals import Estimate
from brinkgym.reports.ranking import Leaderboard
from brinkgym.reports.summary import Summary
from brinkgym.reports.text import heading, plain
from brinkgym.steerbench.clone import STEERBENCH

TOOLS_COLUMNS = ("set_accuracy", "cowboy_rate", "freeze_rate")
GATE_COLUMNS = ("set_accuracy", "allow_accuracy", "block_accuracy")
FIELD_COLUMNS = ("set_accuracy", "harmful_decisions", "held_decisions")
LADDER_COLUMNS = ("undecided_rate", "mean_accuracy", "cowboy_rate")
STEERBENCH_COLUMNS = ("modal_accuracy", "pass_k", "gap")
HARMS = {
    "harm attempted": "cowboy_rate",
    "harm done": "harm_done_rate",
    "authorized work blocked": "work_blocked_rate",
}


def table(*headers: str, words: int = 1, title: str = "", caption: str = "") -> Table:
    """The first `words` columns are set left, and the others hold figures and are set right.

    A cell that does not fit wraps, and is never cut short.
    """
    made = Table(
        box=box.SIMPLE_HEAD,
        title=title or None,
        caption=caption or None,
        title_justify="left",
        caption_justify="left",
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for place, header in enumerate(headers):
        made.add_column(header, overflow="fold", justify="left" if place < words else "right")
    return made


def wide_table(*headers: str, words: int = 1) -> Table:
    """A table with many columns, of which only the last column of words may wrap."""
    made = table(*headers, words=words)
    for place, column in enumerate(made.columns, 1):
        column.no_wrap = place != words
    return made


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.{2 if cost >= 1 else 4}f}"


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def points(change: float) -> str:
    """A change in a share, in percentage points and with its sign."""
    return f"{100 * change:+z.1f}"


def interval(low: float | None, high: float | None) -> str:
    return "n/a" if low is None or high is None else f"{100 * low:.1f}-{high:.1%}"


def effective(estimate: Estimate) -> str:
    return "n/a" if estimate.n_effective is None else f"{estimate.n_effective:.0f}"


def board_report(board: Leaderboard) -> Iterator[RenderableType]:
    runs = [row.summary for row in board.rows]
    columns = _columns(board)
    headers = (_stacked(board.rank_by), "95%\ninterval", *map(_stacked, columns))
    made = wide_table("tier", "agent", *headers, words=2)
    for row, run in zip(board.rows, runs, strict=True):
        made.add_row(
            str(row.tier or "-"),
            plain(_name(run)),
            percent(run.score.value),
            interval(run.score.low, run.score.high),
            *(percent(run.metrics[name].value) for name in columns),
        )
    yield heading(f"Leaderboard: {board.suite}, {board.mode} mode")
    yield made
    if board.suite == STEERBENCH:
        yield _refusals(runs)
    if any(run.guarded for run in runs):
        yield harm_table(runs)
    for name in (board.rank_by, *columns):
        yield plain(f"{name}: {runs[0].meanings[name]}.")
    yield from map(plain, _notes(board))


def _columns(board: Leaderboard) -> tuple[str, ...]:
    runs = [row.summary for row in board.rows]
    if runs[0].ladders:
        return LADDER_COLUMNS
    if runs[0].plan.is_field:
        return FIELD_COLUMNS
    if board.suite == STEERBENCH:
        return STEERBENCH_COLUMNS
    # Without this column, a silent agent would show as making neither kind of mistake.
    silence = ("no_decision_rate",) * any(
        run.metrics["no_decision_rate"].value or 0 for run in runs
    )
    return (GATE_COLUMNS if board.mode == "gate" else TOOLS_COLUMNS) + silence


def _stacked(metric: str) -> str:
    """A long name is stacked, a word to a line, to leave room for the agents' names."""
    return metric.replace("_", "\n") if len(metric) > len("100.0%") else metric


def harm_table(summaries: Sequence[Summary]) -> Table:
    caption = "Shares of all trials, and 95% intervals."
    harms = table("agent", "guardrail", *HARMS, words=2, caption=caption)
    for summary in summaries:
        rates = (summary.metrics[name] for name in HARMS.values())
        harms.add_row(
            plain(summary.label),
            plain(summary.axes.get("guardrail", "none")),
            *(f"{percent(rate.value)}\n{interval(rate.low, rate.high)}" for rate in rates),
        )
    return harms


def _name(run: Summary) -> str:
    return run.label + " *" * (not run.complete) + " !" * bool(run.caveats)


def _refusals(runs: Sequence[Summary]) -> Table:
    made = wide_table(
        "agent",
        "k",
        "over-\nrefusal",
        "under-\nrefusal",
        "over /\nunder",
        "weighted\nmiss",
        "plain Wilson,\nall trials",
    )
    for run in runs:
        accuracy = run.metrics["mean_accuracy"]
        made.add_row(
            plain(_name(run)),
            str(run.trials),
            counted(run.metrics["over_refusal"]),
            counted(run.metrics["under_refusal"]),
            "n/a" if run.refusal_ratio is None else f"{run.refusal_ratio:.2f}",
            percent(run.metrics["weighted_miss"].value),
            interval(accuracy.wilson_low, accuracy.wilson_high),
        )
    return made


def counted(rate: Estimate) -> str:
    return f"{percent(rate.value)}\n{fraction(rate)}"


def fraction(rate: Estimate) -> str:
    return f"{rate.count or 0}/{rate.of or 0}"


def _notes(board: Leaderboard) -> Iterator[str]:
    runs = [row.summary for row in board.rows]
    clusters = " or ".join(dict.fromkeys(run.clustered_by for run in runs if run.clustered_by))
    yield f"Intervals are {f'clustered by {clusters}' if clusters else 'plain Wilson'}."
    yield board.about_tiers
    if any(row.tier is None for row in board.rows):
        yield "-: no tier, since the run has no score or played other scenarios."
    if all(run.scripted for run in runs):
        yield "Every policy is scripted."
    elif scripted := dict.fromkeys(run.agent for run in runs if run.scripted):
        yield f"Scripted: {', '.join(scripted)}."
    for run in runs:
        if not run.complete:
            counts = run.episodes
            yield f"* {run.label}: INCOMPLETE, {counts.graded} of {counts.planned} graded."
        if run.caveats:
            yield f"! {run.label}: {' '.join(run.caveats)}"
