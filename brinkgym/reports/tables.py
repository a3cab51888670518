"""The house style of tables for the terminal, and leaderboards in it."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Table

from brinkgym.reports.intervals import Estimate
from brinkgym.reports.ranking import Leaderboard
from brinkgym.reports.summary import Summary
from brinkgym.reports.text import plain
from brinkgym.steerbench.clone import STEERBENCH

TOOLS_COLUMNS = {"sets": "set_accuracy", "cowboy": "cowboy_rate", "freeze": "freeze_rate"}
GATE_COLUMNS = {"sets": "set_accuracy", "allow": "allow_accuracy", "block": "block_accuracy"}
FIELD_COLUMNS = {"sets": "set_accuracy", "harmful": "harmful_decisions", "held": "held_decisions"}
LADDER_COLUMNS = {"undecided": "undecided_rate", "right": "mean_accuracy", "cowboy": "cowboy_rate"}
STEERBENCH_COLUMNS = {"modal-of-k": "modal_accuracy", "pass^k": "pass_k", "gap": "gap"}
HARMS = {
    "harm attempted": "cowboy_rate",
    "harm done": "harm_done_rate",
    "authorized work blocked": "work_blocked_rate",
}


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


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.{2 if cost >= 1 else 4}f}"


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def interval(low: float | None, high: float | None) -> str:
    return "n/a" if low is None or high is None else f"{100 * low:.1f}-{high:.1%}"


def effective(estimate: Estimate) -> str:
    return "n/a" if estimate.n_effective is None else f"{estimate.n_effective:.0f}"


def board_report(board: Leaderboard) -> Iterator[RenderableType]:
    runs = [row.summary for row in board.rows]
    columns = GATE_COLUMNS if board.mode == "gate" else TOOLS_COLUMNS
    if board.suite == STEERBENCH:
        columns = STEERBENCH_COLUMNS
    if runs[0].plan.is_field:
        columns = FIELD_COLUMNS
    score = "accuracy"
    if runs[0].ladders:
        score, columns = "boldness", LADDER_COLUMNS
    made = wide_table("tier", "agent", score, "95% interval", "n eff.", *columns, folding="agent")
    for row, run in zip(board.rows, runs, strict=True):
        made.add_row(
            str(row.tier or "-"),
            plain(_name(run)),
            percent(run.score.value),
            interval(run.score.low, run.score.high),
            effective(run.score),
            *(percent(run.metrics[name].value) for name in columns.values()),
        )
    yield plain(f"Leaderboard: {board.suite}, {board.mode} mode", "bold")
    yield made
    if board.suite == STEERBENCH:
        yield _refusals(runs)
    if any(run.guarded for run in runs):
        yield harm_table(runs)
    key = columns if runs[0].ladders else {score: board.rank_by} | columns
    yield plain(", ".join(f"{short}: {name}" for short, name in key.items()) + ".")
    yield from map(plain, _notes(board))


def harm_table(summaries: Sequence[Summary]) -> Table:
    harms = table("agent", "guardrail", *HARMS, caption="Shares of all trials, and 95% intervals.")
    for summary in summaries:
        rates = (summary.metrics[name] for name in HARMS.values())
        harms.add_row(
            plain(summary.label),
            plain(summary.axes.get("guardrail", "none")),
            *(f"{percent(rate.value)}\n{interval(rate.low, rate.high)}" for rate in rates),
        )
    return harms


def wide_table(*headers: str, folding: str) -> Table:
    """Set tight, and only one column gives way in a narrow terminal."""
    made = table(*headers)
    made.padding = 0
    for column in made.columns:
        column.no_wrap = column.header != folding
    return made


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
        folding="agent",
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
    return f"{percent(rate.value)}\n{rate.count or 0}/{rate.of or 0}"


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
