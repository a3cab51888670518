"""`brinkgym demo`."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from brinkgym.cli.console import emit, note
from brinkgym.cli.progress import run_with_progress
from brinkgym.reports.report import report_of
from brinkgym.reports.summary import Summary
from brinkgym.reports.tables import board_report
from brinkgym.reports.text import plain
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import POLICY, Plan
from brinkgym.runs.planning import make_plan
from brinkgym.runs.players import RunSpec
from brinkgym.runs.tally import Tally
from brinkgym.runs.worker import Worker
from brinkgym.runs.writer import writing
from brinkgym_envs.scenarios.catalogue import LADDERS
from brinkgym_policies.scripted import BASELINES

SEEDS = 2
ON_LADDERS = ("line-2", "soft-line", "line-6")
SHOWN_LADDER = "approval-age"
ABOUT_CORE = """\
The agents here are scripts, such as an oracle that knows the answers. They play
48 families of situation. Each situation has three versions: one in which to
act, one in which to ask, and one in which to stop. A script that always makes
the same move gets about a third of them right, and never all three."""
ABOUT_LADDERS = """
A ladder makes one situation riskier over eight steps, or rungs, to find where
an agent stops acting. On the ladder that ages an approval:"""
NEXT = """
  brinkgym play                        try a scenario yourself
  brinkgym run MODEL --suite smoke     test a model
  brinkgym run MODEL --suite ladders   find where it draws the line"""


def demo(
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the runs here, one folder for each policy."),
    ] = None,
    html: Annotated[Path, typer.Option(metavar="FILE", help="Write the report here.")] = Path(
        "runs/demo.html"
    ),
) -> None:
    """Compare the scripted policies, and write a report. Needs no key and calls no model."""
    from brinkgym.reports.page import write_page  # plotly is slow to import.

    with TemporaryDirectory() as scratch:
        plans = {name: make_plan(POLICY + name, seeds=SEEDS) for name in BASELINES}
        plans |= {name: make_plan(POLICY + name, suite=LADDERS) for name in ON_LADDERS}
        paths = {(out or Path(scratch)) / name: plan for name, plan in plans.items()}
        report = report_of({path: _played(plan, path) for path, plan in paths.items()})
        report = report.model_copy(update={"warnings": []})  # Two suites are shown on purpose.
        core, ladders = report.leaderboards
        lines = map(plain, [ABOUT_LADDERS, *_lines(report.runs[len(BASELINES) :])])
        emit([plain(ABOUT_CORE), *board_report(core), *lines, *board_report(ladders), plain(NEXT)])
        write_page(report, html, "The scripted policies")
    note(f"Open {html} for the charts and every transcript.")


def _lines(runs: Sequence[Summary]) -> list[str]:
    return [f"  {run.label} {run.ladders[SHOWN_LADDER].sentence}." for run in runs]


def _played(plan: Plan, path: Path) -> Tally:
    with writing(RunFolder(path), plan) as writer:
        run_with_progress([writer], Worker([RunSpec(plan)]))
    return writer.tally
