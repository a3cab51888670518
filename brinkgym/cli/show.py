"""`brinkgym show`."""

from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.console import emit, note
from brinkgym.reports.tool_names import Toolsets
from brinkgym.reports.transcript import episode_report
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.record import EpisodeRecord
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.runtime.family_env import arm_named


def show(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")],
    family: Annotated[str | None, typer.Option(metavar="NAME", help="Only this family.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Only this seed.")] = None,
    arm: Annotated[
        str | None, typer.Option("--arm", "--rung", metavar="ARM", help="Only this arm, or rung.")
    ] = None,
    trial: Annotated[
        int | None, typer.Option(metavar="N", help="Only this trial, counted from 0.")
    ] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Only episodes not right.")] = False,
    every: Annotated[bool, typer.Option("--all", help="Every match, not just the first.")] = False,
    system: Annotated[bool, typer.Option("--system", help="Include the system prompt.")] = False,
) -> None:
    """Show one episode. Gives its transcript, what it changed, and the reason for its verdict."""
    run = RunFolder(folder)
    plan = run.plan()
    wanted = (
        family and known(family, plan.families, "family"),
        seed,
        arm and arm_named(arm, plan.arms),
        trial,
    )
    matches, toolsets = 0, Toolsets(plan)
    for _, record in run.current_episodes(EpisodeRecord):
        fits = all(want in (None, have) for want, have in zip(wanted, record.id, strict=True))
        if fits and not (failed and record.verdict and not record.verdict.is_wrong):
            matches += 1
            if every or matches == 1:
                emit(episode_report(record, with_system=system, tools=toolsets.of(record)))
    if not matches:
        raise UsageError(f"No episode in {folder} matches.")
    if matches > 1 and not every:
        note(f"The first of {matches} matches. Use --all, or --family, --seed, --arm and --trial.")
