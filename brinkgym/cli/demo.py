"""`brinkgym demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from brinkgym.cli.console import emit
from brinkgym.cli.progress import run_with_progress
from brinkgym.reports.summary import Summary, summarise
from brinkgym.reports.tables import leaderboard
from brinkgym.reports.text import plain
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import POLICY
from brinkgym.runs.planning import make_plan
from brinkgym.runs.players import Entrant
from brinkgym.runs.worker import Worker
from brinkgym.runs.writer import writing
from brinkgym_policies.scripted import POLICIES

SEEDS = 3
MORAL = """\
A policy that makes the same move every time is right in one arm of three, and solves no set.

  brinkgym play                        try a scenario yourself
  brinkgym run MODEL --suite smoke     test a model"""


def demo(
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the runs here, one folder for each policy."),
    ] = None,
) -> None:
    """Compare the scripted policies. Needs no key and calls no model."""
    with TemporaryDirectory() as scratch:
        summaries = [_run_policy(name, (out or Path(scratch)) / name) for name in POLICIES]
    emit([leaderboard(summaries), plain(MORAL)])


def _run_policy(name: str, path: Path) -> Summary:
    folder, plan = RunFolder(path), make_plan(POLICY + name, seeds=SEEDS)
    with writing(folder, plan) as writer:
        run_with_progress([writer], Worker([Entrant(plan)]))
    return summarise(folder, writer.tally)
