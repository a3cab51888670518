"""`brinkgym audit --panel`."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from rich.progress import Progress

from brinkgym.audit.panel.agreement import panel_report
from brinkgym.audit.panel.ballots import Ballot, ballots
from brinkgym.audit.panel.polling import Poll
from brinkgym.audit.panel.tables import panel_tables
from brinkgym.cli.console import Exit, emit, err, note
from brinkgym.cli.invocation import new_folder
from brinkgym.cli.options import AgentOptions, option
from brinkgym.runs.plan import CUSTOM_AGENT_PREFIXES, POLICY, Plan
from brinkgym.sweeps.study import Condition
from brinkgym_envs.core.errors import UsageError

CONCURRENCY = 8


@dataclass
class PanelOptions:
    panel: Annotated[
        str | None, option("MODEL,MODEL,...", "Instead, have these models label the scenarios.")
    ] = None
    api_base: Annotated[str | None, option("URL", "The server of the panel's models.")] = None
    concurrency: Annotated[
        int | None, option("N", f"The panel's calls in flight. {CONCURRENCY} by default.", min=1)
    ] = None
    out: Annotated[
        Path | None, option("DIR", "Where the panel's answers are kept, to start or resume.")
    ] = None
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say how many calls the panel would make, and stop.")
    ] = False


def poll_panel(plan: Plan, options: PanelOptions, *, as_json: bool) -> None:
    models = _models(options.panel or "")
    (condition,) = AgentOptions(api_base=options.api_base).under([Condition(model=models[0])])
    assert condition.settings is not None
    folder = options.out or new_folder("panel")
    poll, papers = Poll(folder, models, condition.settings), list(ballots(plan))
    calls = poll.pending(papers)
    stored = len(models) * len(papers) - len(calls)
    note(
        f"{len(models)} models, {len(papers):,} scenarios: {len(calls):,} calls to make"
        + (f", and {stored:,} answers already stored." if stored else ".")
    )
    if options.dry_run:
        return
    if calls:
        _ask(poll, calls, options.concurrency or CONCURRENCY, folder)
    report = panel_report(poll, papers)
    if as_json:
        typer.echo(report.model_dump_json(indent=2))
    else:
        emit(panel_tables(report))
    if failed := poll.pending(papers):
        answer = poll.answer(*failed[0])
        _leave_incomplete(folder, f"{len(failed)} calls failed ({answer and answer.error})")


def _models(panel: str) -> list[str]:
    models = [model.strip() for model in panel.split(",")]
    if len(models) < 2 or len(set(models)) < len(models) or not all(models):
        raise UsageError("--panel takes two or more different models, with commas between them.")
    for model in models:
        if model.startswith((POLICY, *CUSTOM_AGENT_PREFIXES)):
            raise UsageError(f"--panel takes models, and {model} is not one.")
    return models


def _ask(poll: Poll, calls: Sequence[tuple[str, Ballot]], concurrency: int, folder: Path) -> None:
    note(f"Answers are kept in {folder}")
    try:
        with Progress(console=err, transient=True, disable=not err.is_terminal) as progress:
            task = progress.add_task("Labelling", total=len(calls))
            asyncio.run(poll.ask(calls, concurrency, lambda: progress.advance(task)))
    except KeyboardInterrupt:
        _leave_incomplete(folder, "it was interrupted")


def _leave_incomplete(folder: Path, cause: str) -> NoReturn:
    note(f"Incomplete, because {cause}. To resume, repeat the command with --out {folder}")
    raise typer.Exit(Exit.INCOMPLETE)
