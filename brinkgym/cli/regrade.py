"""`brinkgym regrade`."""

from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.console import emit, note
from brinkgym.cli.verify import tell_of_changed_families
from brinkgym.reports.text import plain
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.regrading import Revision, regrade_run


def regrade(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder. It is not changed.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the regraded run.")],
) -> None:
    """Apply today's grader to a run's stored actions, and list the verdicts that change."""
    source = RunFolder(folder)
    plan = source.plan()
    changes = list(map(_described, regrade_run(source, plan, RunFolder(out))))
    tell_of_changed_families(plan)
    emit(map(plain, [*changes, f"Verdicts changed: {len(changes)}."]))
    note(f"Stored in {out}")


def _described(revision: Revision) -> str:
    episode, before, after = revision
    if before.outcome != after.outcome:
        return f"{episode}: {before.outcome} -> {after.outcome}. {after.reason}"
    fields = ", ".join(name for name, value in after if getattr(before, name) != value)
    return f"{episode}: still {after.outcome}, with a change to {fields}."
