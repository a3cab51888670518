"""`brinkgym verify`."""

from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.console import Exit, emit
from brinkgym.reports.text import plain
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan
from brinkgym.runs.stages import changed_families
from brinkgym.runs.verification import problems


def verify(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")]) -> None:
    """Check that a run is complete, and replay it to confirm every verdict. Exits 1 if not."""
    run = RunFolder(folder)
    plan = run.plan()
    tell_of_changed_families(plan)
    found = 0
    for problem in problems(run, plan):
        found += 1
        emit([plain(problem)])
    if found:
        emit([plain(f"Not verified: {found} problem{'s' * (found > 1)}.", "bold red")])
        raise typer.Exit(Exit.FAILED_CHECK)
    emit([plain(f"Verified: all {plan.size} episodes.", "bold green")])


def tell_of_changed_families(plan: Plan) -> None:
    changed = changed_families(plan)
    causes = [f"{name} has changed since version {plan.families[name].version}" for name in changed]
    if plan.source and changed:
        causes = [f"The clone at {plan.source.path} has changed or gone"]
    effect = "its episodes are graded from their stored key and ledger, and not replayed"
    emit(plain(f"{cause}, so {effect}.") for cause in causes)
