"""The figures behind each chart. static/charts.js draws them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from brinkgym.reports.contrasts import RATES, RUN, Contrast
from brinkgym.reports.ladders import LadderResult
from brinkgym.reports.page.boards import Board, Run
from brinkgym.reports.page.names import without_paths
from brinkgym.reports.page.wording import MISTAKES, heading
from brinkgym.reports.run_tables import KINDS
from brinkgym.runs.plan import PlannedFamily
from brinkgym_envs.core.terminal import defused
from brinkgym_envs.grading.key import ArmOrRung
from brinkgym_envs.grading.verdict import Outcome

Chart = dict[str, Any]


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
    return {"chart": "refusals", "points": points}


def mistakes_made(board: Board) -> list[Outcome]:
    made = {outcome for run in board.runs for outcome in run.summary.outcomes}
    return [outcome for outcome in MISTAKES if outcome in made]


def mistakes(board: Board) -> Chart:
    runs = _graded(board)
    return {
        "chart": "mistakes",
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
    """Trials right, by `family` or a trait of one. The rows are runs, or a lone run's arms."""
    runs = _graded(board)
    rows: list[tuple[str, Run, ArmOrRung | None]] = [(run.caption, run, None) for run in runs]
    if len(runs) == 1:
        (run,) = runs
        rows = [("Every arm", run, None), *((a.upper(), run, a) for a in run.tally.plan.arms)]

    def column(name: str, family: PlannedFamily) -> str:
        return defused(name if by == "family" else getattr(family, by).replace("_", " "))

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

    return {
        "chart": "heatMap",
        "by": by,
        "columns": columns,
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


def forest(contrasts: Sequence[Contrast]) -> Chart:
    return {
        "chart": "forest",
        "rows": [contrast_name(contrast) for contrast in contrasts],
        "rates": [
            {
                "name": rate,
                "heading": heading(rate),
                "changes": [
                    {"row": row, **contrast.metrics[rate].model_dump()}
                    for row, contrast in enumerate(contrasts)
                    if rate in contrast.metrics
                ],
            }
            for rate in RATES
            if any(rate in contrast.metrics for contrast in contrasts)
        ],
    }


def _graded(board: Board) -> list[Run]:
    return [run for run in board.runs if run.summary.episodes.graded]
