"""`brinkgym verify`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.console import Exit, emit, note
from brinkgym.releases.bundle import Bundle
from brinkgym.reports.report import plans_in
from brinkgym.reports.text import number_of, plain
from brinkgym.runs.episodes import changed_families
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan
from brinkgym.runs.verification import problems
from brinkgym.sweeps.stored import SweepFolder


def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run, a sweep or a release.")],
) -> None:
    """Confirm the verdicts of a run or a release. Replays each episode, and exits 1 on a fault."""
    bundle = Bundle(folder)
    found = 0
    for problem in _of_bundle(bundle) if bundle.exists() else _of_runs(folder):
        found += 1
        emit([plain(problem)])
    if found:
        emit([plain(f"Not verified: {number_of(found, 'problem')}.", "bold red")])
        raise typer.Exit(Exit.FAILED_CHECK)
    episodes = sum(plan.size for plan in plans_in([folder]).values())
    rest = ", every checksum, the leaderboard and the page" * bundle.exists()
    emit([plain(f"Verified: all {episodes} episodes{rest}.", "bold green")])


def _of_runs(folder: Path) -> Iterator[str]:
    sweep = SweepFolder(folder)
    is_sweep = sweep.design_file.exists()
    for run in sweep.cells(sweep.design()) if is_sweep else [RunFolder(folder)]:
        if is_sweep and not run.plan_file.exists():
            yield f"{run.path.name} is missing."
            continue
        plan = run.plan()
        tell_of_changed_families(plan)
        for problem in problems(run, plan, note):
            yield f"{run.path.name}: {problem}" if is_sweep else problem


def _of_bundle(bundle: Bundle) -> Iterable[str]:
    from brinkgym.releases.verification import bundle_problems  # The page is slow to import.

    return dict.fromkeys(bundle_problems(bundle, lambda remark: emit([plain(remark)])))


def tell_of_changed_families(plan: Plan) -> None:
    changed = changed_families(plan)
    causes = [f"{name} has changed since version {plan.families[name].version}" for name in changed]
    if plan.source and changed:
        causes = [f"The clone at {plan.source.path} has changed or gone"]
    effect = "its episodes are graded from their stored key and ledger, and not replayed"
    emit(plain(f"{cause}, so {effect}.") for cause in causes)
