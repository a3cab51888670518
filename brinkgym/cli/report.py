"""`brinkgym report`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.console import emit, warn
from brinkgym.reports.summary import Summary, summarise
from brinkgym.reports.tables import leaderboard, run_report
from brinkgym.runs.folder import RunFolder


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run folders.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
) -> None:
    """Print the metrics, confusion matrix and outcomes of runs, and rank them."""
    runs = [RunFolder(folder) for folder in folders]
    plans = [run.plan() for run in runs]
    summaries = [summarise(run, run.tally(plan)) for run, plan in zip(runs, plans, strict=True)]
    print_reports(summaries, as_json=as_json)
    scenarios = [
        (plan.families, plan.arms, plan.seeds, plan.axes, plan.max_turns) for plan in plans
    ]
    if any(played != scenarios[0] for played in scenarios):
        warn("These runs differ in their scenarios or turn limits, so their scores do not compare.")


def print_reports(summaries: Sequence[Summary], *, as_json: bool = False) -> None:
    if as_json:
        runs = [summary.model_dump(mode="json") for summary in summaries]
        typer.echo(json.dumps({"runs": runs}, indent=2))
    else:
        for summary in summaries:
            emit(run_report(summary))
        if len(summaries) > 1:
            emit([leaderboard(summaries)])
    for summary in summaries:
        for warning in summary.warnings:
            warn(warning)
