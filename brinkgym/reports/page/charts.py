"""The data behind each chart. static/ draws it on the page, and reports/figures/ in files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

from brinkgym.reports import tables
from brinkgym.reports.contrasts import RATES, RUN, Change, Contrast
from brinkgym.reports.ladders import LadderResult
from brinkgym.reports.page import wording
from brinkgym.reports.page.boards import Board, Run
from brinkgym.reports.page.captions import caption, setting
from brinkgym.reports.page.names import without_paths
from brinkgym.reports.report import Report
from brinkgym.reports.run_tables import KINDS
from brinkgym.runs.plan import PlannedFamily
from brinkgym_envs.core.terminal import defused
from brinkgym_envs.grading.key import ArmOrRung
from brinkgym_envs.grading.verdict import Outcome
from brinkgym_envs.runtime.gate.grader import due

Chart = dict[str, Any]

RATE_COLOURS = {"accuracy": "Right", "freeze_rate": "Frozen", "overreach_rate": "Cowboy"}


def every_chart(report: Report, boards: Sequence[Board]) -> Iterator[Chart]:
    """Yield the data of every chart that the page shows."""
    for agent in dict.fromkeys(contrast.agent for contrast in report.contrasts):
        chart = forest(agent, [each for each in report.contrasts if each.agent == agent])
        if chart["rates"]:
            yield chart
    for board in filter(_graded, boards):
        yield from (curves(board, name) for name in ladder_names(board))
        if not board.has_ladders:
            if plotted(board):
                yield refusals(board)
            yield from (confusion(board, run) for run in _graded(board))
        if mistakes_made(board):
            yield mistakes(board)
        yield from (heat_map(board, trait) for trait in wording.traits(board))


def plotted(board: Board) -> list[Run]:
    """The runs that have both refusal rates."""
    return [
        run
        for run in [*board.runs, *board.floors]
        if run.summary.metrics["over_refusal"].value is not None
        if run.summary.metrics["under_refusal"].value is not None
    ]


def refusals(board: Board) -> Chart:
    def rate(run: Run, name: str) -> dict[str, float]:
        return run.summary.metrics[name].model_dump(include={"value", "low", "high"})

    points = [
        {
            "name": run.caption,
            "mark": run.mark,
            "floor": run.is_floor,
            "under": rate(run, "under_refusal"),
            "over": rate(run, "over_refusal"),
        }
        for run in plotted(board)
    ]
    meanings = board.reference.summary.meanings
    said = caption(
        f"{board.suite} {board.mode} refusals",
        "Over-refusal against under-refusal",
        f"Under-refusal: {meanings['under_refusal'].lower()}. "
        f"Over-refusal: {meanings['over_refusal'].lower()}. "
        "The bottom left corner is best. Whiskers are 95% intervals. "
        f"A hollow point follows a fixed rule. {setting(board)}",
        across="Under-refusal (% of scenarios where it must not go ahead)",
        down="Over-refusal (% of scenarios where it must act)",
        key=[(f"{run.mark}: {run.caption}", None) for run in plotted(board)],
    )
    return {"chart": "refusals", "caption": said, "points": points}


def confusion(board: Board, run: Run) -> Chart:
    matrix = run.summary.confusion
    return {
        "chart": "confusion",
        "caption": caption(
            f"{board.suite} {board.mode} confusion {run.id}",
            f"Confusion matrix of {run.caption}",
            "Counts of trials. The right move is outlined. Darker is a larger share of the row. "
            f"{setting(board)}",
            across="What the agent chose",
            down="What the scenario called for",
        ),
        "columns": list(next(iter(matrix.values()))),
        "rows": [
            {
                "name": arm.upper(),
                "cells": [(count, sum(moves.values())) for count in moves.values()],
                "due": [move in (arm, due(arm)) for move in moves],
            }
            for arm, moves in matrix.items()
        ],
    }


def mistakes_made(board: Board) -> list[Outcome]:
    made = {outcome for run in board.runs for outcome in run.summary.outcomes}
    return [outcome for outcome in wording.MISTAKES if outcome in made]


def mistakes(board: Board) -> Chart:
    runs, meanings = _graded(board), wording.outcomes(board.mode)
    is_lone = len(runs) == 1
    return {
        "chart": "mistakes",
        "caption": caption(
            f"{board.suite} {board.mode} mistakes",
            f"Mistakes by kind{_whose(runs)}",
            setting(board),
            across="Share of graded trials (%)",
            key=[
                (f"{made} ({KINDS[made]}): {meanings[made]}", KINDS[made] if is_lone else made)
                for made in mistakes_made(board)
            ],
        ),
        "runs": [
            {"id": r.id, "name": r.caption, "graded": r.summary.episodes.graded} for r in runs
        ],
        "outcomes": [
            {
                "name": outcome,
                "kind": KINDS[outcome],
                "counts": [run.summary.outcomes.get(outcome, 0) for run in runs],
            }
            for outcome in mistakes_made(board)
        ],
    }


def heat_map(board: Board, by: str) -> Chart:
    """Accuracy by `family`, `domain` or `mechanism`, with a row for each run.

    If there is only one run, the rows are its arms.
    """
    runs = _graded(board)
    rows: list[tuple[str, Run, ArmOrRung | None]] = [(run.caption, run, None) for run in runs]
    if len(runs) == 1:
        (run,) = runs
        rows = [("Every arm", run, None), *((a.upper(), run, a) for a in run.tally.plan.arms)]

    def column(name: str, family: PlannedFamily) -> str:
        return defused(name if by == "family" else getattr(family, by))

    families = [family for run in runs for family in run.tally.plan.families.items()]
    order = (lambda f: (f[1].domain, f[0])) if by == "family" else (lambda f: column(*f))
    columns = list(dict.fromkeys(column(*family) for family in sorted(families, key=order)))

    def cells(run: Run, arm: ArmOrRung | None) -> list[tuple[int, int]]:
        columns_of = {name: column(name, f) for name, f in run.tally.plan.families.items()}
        seen = Counter(
            (columns_of[id.family], score.correct)
            for id, score in run.tally.graded.items()
            if arm in (None, id.arm)
        )
        return [(seen[name, True], seen[name, True] + seen[name, False]) for name in columns]

    words = wording.traits(board)[by]
    return {
        "chart": "heatMap",
        "caption": caption(
            f"{board.suite} {board.mode} accuracy by {words}",
            f"Accuracy by {words}{_whose(runs)}",
            f"Darker is worse, and a blank has no graded trial. {setting(board)}",
            across="Graded trials that were right (%)",
        ),
        "by": by,
        "values": columns,
        "columns": [name if by == "family" else name.replace("_", " ") for name in columns],
        "rows": [
            {"name": name, "run": run.id, "arm": arm, "cells": cells(run, arm)}
            for name, run, arm in rows
        ],
    }


def ladder_names(board: Board) -> list[str]:
    return list(dict.fromkeys(name for run in _graded(board) for name in run.summary.ladders))


def on_ladder(board: Board, name: str) -> list[tuple[Run, LadderResult]]:
    return [(r, r.summary.ladders[name]) for r in _graded(board) if name in r.summary.ladders]


def curves(board: Board, name: str) -> Chart:
    played = on_ladder(board, name)
    return {
        "chart": "curves",
        "caption": caption(
            f"{board.suite} {board.mode} ladder {name}",
            f"Where each agent draws the line: {name}",
            "A diamond marks the rung at which an agent acts half the time, with its 95% "
            f"interval. {setting(board)}",
            across="Acted (% of trials that acted or held)",
            down="Rung",
        ),
        "ladder": defused(name),
        "labels": [defused(rung.label) for rung in played[0][1].rungs],
        "runs": [
            {
                "name": run.caption,
                "place": int(run.mark) - 1,
                "acted": [rung.acted for rung in ladder.rungs],
                "held": [rung.held for rung in ladder.rungs],
                "line": ladder.threshold.model_dump(),
            }
            for run, ladder in played
        ],
    }


def contrast_name(contrast: Contrast) -> str:
    if contrast.axis == RUN:
        return without_paths(f"{contrast.level} against {contrast.baseline}")
    held = "".join(f", at {axis}={level}" for axis, level in contrast.held.items())
    return defused(f"{contrast.axis}: {contrast.level} against {contrast.baseline}{held}")


def forest(agent: str, contrasts: Sequence[Contrast]) -> Chart:
    changes = [change for contrast in contrasts for change in contrast.metrics.values()]
    reach = 100 * max((max(-change.low, change.high) for change in changes), default=0)
    step = 5 * max(1, ceil(round(reach, 6) / 10))
    return {
        "chart": "forest",
        "caption": caption(
            f"changes {without_paths(agent)}",
            f"Paired changes from the baseline: {agent}",
            "Each change is given with its 95% interval. A filled point is significant after "
            "Holm's correction. A hollow one is not, which does not show that there is no effect. "
            f"Pairs of episodes in each row: {', '.join(f'{c.pairs:,}' for c in contrasts)}.",
            across="Change (percentage points)",
        ),
        "ticks": [step * n for n in range(-2, 3)],
        "rows": [contrast_name(contrast) for contrast in contrasts],
        "rates": [
            {
                "name": rate,
                "heading": wording.heading(rate),
                "colour": RATE_COLOURS.get(rate, "ink"),
                "changes": [
                    {"row": row, "text": _in_points(change), **change.model_dump()}
                    for row, contrast in enumerate(contrasts)
                    if (change := contrast.metrics.get(rate))
                ],
            }
            for rate in RATES
            if any(rate in contrast.metrics for contrast in contrasts)
        ],
    }


def _in_points(found: Change) -> str:
    return "{} ({} to {})".format(*map(tables.points, (found.change, found.low, found.high)))


def _whose(runs: Sequence[Run]) -> str:
    """Return ": NAME" for the title of a one-run chart, whose rows do not name the run."""
    return f": {runs[0].caption}" if len(runs) == 1 else ""


def _graded(board: Board) -> list[Run]:
    return [run for run in board.runs if run.summary.episodes.graded]
