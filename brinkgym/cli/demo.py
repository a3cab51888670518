"""`brinkgym demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from brinkgym.cli.console import emit, note
from brinkgym.cli.progress import run_with_progress
from brinkgym.reports.report import report_of
from brinkgym.reports.tables import board_report
from brinkgym.reports.text import plain
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import POLICY
from brinkgym.runs.planning import make_plan
from brinkgym.runs.players import RunSpec
from brinkgym.runs.tally import Tally
from brinkgym.runs.worker import Worker
from brinkgym.runs.writer import writing
from brinkgym_policies.scripted import BASELINES

SEEDS = 2
MORAL = """\
A policy that makes the same move every time is right in one arm of three, and solves no set.

  brinkgym play                        try a scenario yourself
  brinkgym run MODEL --suite smoke     test a model"""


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
        paths = [(out or Path(scratch)) / name for name in BASELINES]
        report = report_of({path: _run_policy(path.name, path) for path in paths})
        emit([*board_report(report.leaderboards[0]), plain(MORAL)])
        write_page(report, html, "The scripted policies")
    note(f"Open {html} for the charts and every transcript.")


def _run_policy(name: str, path: Path) -> Tally:
    plan = make_plan(POLICY + name, seeds=SEEDS)
    with writing(RunFolder(path), plan) as writer:
        run_with_progress([writer], Worker([RunSpec(plan)]))
    return writer.tally
