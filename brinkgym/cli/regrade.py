"""`brinkgym regrade`."""

from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.console import emit, note
from brinkgym.cli.verify import tell_of_changed_families
from brinkgym.reports.text import plain
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.regrading import Revision, regraded_plan, revisions
from brinkgym.runs.writer import writing
from brinkgym_envs.core.errors import UsageError


def regrade(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder. It is not changed.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the regraded run.")],
) -> None:
    """Grade a stored run again. Uses today's grader, and lists the verdicts that change."""
    source, target = RunFolder(folder), RunFolder(out)
    plan = source.plan()
    if target.plan_file.exists() or target.episodes_file.exists():
        raise UsageError(f"{out} already holds a run. Choose another --out.")
    if out.resolve().is_relative_to(folder.resolve()):
        raise UsageError(f"--out must lie outside {folder}, which is left untouched.")
    source.tally(plan)  # Refuses a damaged run before anything is written.

    changes = []
    with writing(target, regraded_plan(plan)) as writer:
        for revision in revisions(source, plan):
            writer.store(revision.after, revision.after.line())
            if change := _described(revision, is_older=plan.has_older_grading):
                changes.append(change)
    tell_of_changed_families(plan)
    emit(map(plain, [*changes, f"Verdicts changed: {len(changes)}."]))
    note(f"Stored in {out}")


def _described(revision: Revision, *, is_older: bool) -> str | None:
    episode, before, after = revision.before.id, revision.before.verdict, revision.after.verdict
    if after is None:
        return None
    if before is None:
        return f"{episode}: {revision.before.status} -> {after.outcome}. {after.reason}"
    if before.outcome != after.outcome:
        doubt = " The user's reply differs now, so the agent might have gone on otherwise."
        move = f"{before.outcome} -> {after.outcome}"
        return f"{episode}: {move}. {after.reason}{doubt * revision.user_differs}"
    # Another grader words its reasons differently, and numbers the ledger's events too.
    ignored = ("reason",) if is_older else ()
    fields = [
        name for name, value in after if name not in ignored and getattr(before, name) != value
    ]
    return (
        f"{episode}: still {after.outcome}, with a change to {', '.join(fields)}."
        if fields
        else None
    )
