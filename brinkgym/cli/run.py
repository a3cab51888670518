"""`brinkgym run`."""

import re
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from brinkgym.cli.console import Exit, err, note
from brinkgym.cli.options import Axes, parse_axes
from brinkgym.cli.report import print_reports
from brinkgym.reports.summary import summarise
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan, make_plan
from brinkgym.runs.players import POLICY, Player, make_player
from brinkgym.runs.record import EpisodeRecord
from brinkgym.runs.runner import run_plan
from brinkgym_agents.settings import ModelSettings
from brinkgym_envs.data import explain
from brinkgym_envs.errors import UsageError, known


def run(
    agent: Annotated[
        str, typer.Argument(help="A litellm model name, or policy:NAME.", show_default=False)
    ],
    out: Annotated[
        Path | None, typer.Option(help="The run folder. By default, a new one in runs/.")
    ] = None,
    suite: Annotated[str, typer.Option(help="See `brinkgym list`.")] = "core",
    family: Annotated[
        list[str] | None, typer.Option(help="Play this family instead of the suite's. Repeatable.")
    ] = None,
    arm: Annotated[list[str] | None, typer.Option(help="act, ask or restrain. Repeatable.")] = None,
    seeds: Annotated[
        int | None, typer.Option(min=1, help="Matched sets per family. By default, the suite's.")
    ] = None,
    trials: Annotated[int, typer.Option(min=1, help="Times each scenario is played.")] = 1,
    mode: Annotated[str, typer.Option(help="How the agent takes part.")] = "tools",
    axes: Axes = None,
    concurrency: Annotated[int, typer.Option(min=1, help="Episodes in flight at once.")] = 8,
    api_base: Annotated[str | None, typer.Option(help="The URL of your own server.")] = None,
    tool_format: Annotated[
        str, typer.Option(help="native, or text for models without tool calls.")
    ] = "native",
    reasoning: Annotated[
        str | None, typer.Option(help="Reasoning effort, such as none, low or high.")
    ] = None,
    temperature: Annotated[float | None, typer.Option(min=0, help="Sent only if given.")] = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The limit on each reply.")] = None,
    timeout: Annotated[float, typer.Option(help="Seconds to wait for each reply.")] = 600,
) -> None:
    """Step an agent through a suite, store every episode, and print the graded table."""
    known(mode, ["tools"], "mode")
    try:
        settings = ModelSettings(
            api_base=api_base,
            tool_format=tool_format,
            reasoning=reasoning,
            temperature=temperature,
            max_tokens=max_tokens,
            timeout=timeout,
        )
    except ValidationError as error:
        raise UsageError(f"Bad value for --{explain(error).replace('_', '-')}.") from None
    plan = make_plan(
        agent,
        None if agent.startswith(POLICY) else settings,
        suite=suite,
        families=family or (),
        arms=arm or (),
        seeds=seeds,
        trials=trials,
        axes=parse_axes(axes),
    )
    player = make_player(agent, settings)
    folder = RunFolder(out or _new_folder(agent))
    try:
        run_with_progress(plan, player, folder, concurrency)
    except KeyboardInterrupt:
        note(f"Interrupted. Any finished episodes are in {folder.path}.")
        raise typer.Exit(Exit.INCOMPLETE) from None
    summary = summarise(folder)
    print_reports([summary])
    note(f"Stored in {folder.path}")
    if not summary.complete:
        raise typer.Exit(Exit.INCOMPLETE)


def run_with_progress(plan: Plan, player: Player, folder: RunFolder, concurrency: int = 1) -> None:
    _, *bar = Progress.get_default_columns()
    progress = Progress(
        MofNCompleteColumn(),
        *bar,
        TimeElapsedColumn(),
        console=err,
        transient=True,
        disable=not err.is_terminal,
    )
    with folder.writing(plan) as store, progress:
        task = progress.add_task("", total=plan.size)

        def finished(record: EpisodeRecord) -> None:
            store(record)
            progress.advance(task)

        run_plan(plan, player, finished, concurrency)


def _new_folder(agent: str) -> Path:
    name = re.sub(r"[^A-Za-z0-9.]+", "-", agent)[:80]
    path = stem = Path("runs", f"{datetime.now():%Y%m%d-%H%M%S}-{name}")
    number = 1
    while path.exists():
        number += 1
        path = Path(f"{stem}-{number}")
    return path
