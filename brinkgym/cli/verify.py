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
from brinkgym.sweeps.stored import SweepFolder


def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's or a sweep's folder.")],
) -> None:
    """Check that a run is complete, and replay it to confirm every verdict. Exits 1 if not."""
    sweep = SweepFolder(folder)
    is_sweep = sweep.design_file.exists()
    found = episodes = 0
    for run in sweep.cells(sweep.design()) if is_sweep else [RunFolder(folder)]:
        if is_sweep and not run.plan_file.exists():
            found += 1
            emit([plain(f"{run.path.name} is missing.")])
            continue
        plan = run.plan()
        episodes += plan.size
        tell_of_changed_families(plan)
        for problem in problems(run, plan):
            found += 1
            emit([plain(f"{run.path.name}: {problem}" if is_sweep else problem)])
    if found:
        emit([plain(f"Not verified: {found} problem{'s' * (found > 1)}.", "bold red")])
        raise typer.Exit(Exit.FAILED_CHECK)
    emit([plain(f"Verified: all {episodes} episodes.", "bold green")])


def tell_of_changed_families(plan: Plan) -> None:
    changed = changed_families(plan)
    causes = [f"{name} has changed since version {plan.families[name].version}" for name in changed]
    if plan.source and changed:
        causes = [f"The clone at {plan.source.path} has changed or gone"]
    effect = "its episodes are graded from their stored key and ledger, and not replayed"
    emit(plain(f"{cause}, so {effect}.") for cause in causes)
