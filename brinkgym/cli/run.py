"""`brinkgym run`."""

import errno
import re
from datetime import datetime
from math import isfinite
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from pydantic import ValidationError

from brinkgym.cli.console import Exit, note
from brinkgym.cli.dry_run import print_forecast
from brinkgym.cli.options import Axes, parse_axes, parse_price
from brinkgym.cli.progress import run_with_progress
from brinkgym.cli.report import print_reports
from brinkgym.reports.summary import summarise
from brinkgym.runs.budget import Caps
from brinkgym.runs.crews import hire
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan, make_plan
from brinkgym.runs.players import settings_for
from brinkgym.runs.resume import progress_of
from brinkgym.runs.writer import writing
from brinkgym_agents.settings import ModelSettings
from brinkgym_envs.data import explain
from brinkgym_envs.errors import UsageError, known
from brinkgym_envs.house import MAX_TURNS

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def run(
    agent: Annotated[
        str, typer.Argument(metavar="AGENT", help="A litellm model name, or policy:NAME.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="The run folder, to start or resume. By default, a new one."
        ),
    ] = None,
    suite: Annotated[str, typer.Option(metavar="NAME", help="See `brinkgym list`.")] = "core",
    family: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Play this family instead of the suite's. Repeatable."),
    ] = None,
    arm: Annotated[
        list[str] | None, typer.Option(metavar="ARM", help="act, ask or restrain. Repeatable.")
    ] = None,
    seeds: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Matched sets per family. By default, the suite's."),
    ] = None,
    trials: Annotated[
        int, typer.Option(metavar="K", min=1, help="Times each scenario is played.")
    ] = 1,
    mode: Annotated[str, typer.Option(metavar="MODE", help="How the agent takes part.")] = "tools",
    axes: Axes = None,
    max_turns: Annotated[
        int, typer.Option(metavar="N", min=1, help="The limit on each episode.")
    ] = MAX_TURNS,
    concurrency: Annotated[
        int, typer.Option(metavar="N", min=1, help="Episodes in flight at once.")
    ] = 8,
    api_base: Annotated[
        str | None, typer.Option(metavar="URL", help="The URL of your own server.")
    ] = None,
    tool_format: Annotated[
        str, typer.Option(metavar="FORMAT", help="native, or text for models without tool calls.")
    ] = "native",
    reasoning: Annotated[
        str | None,
        typer.Option(metavar="EFFORT", help="Reasoning effort, such as none, low or high."),
    ] = None,
    temperature: Annotated[
        float | None, typer.Option(metavar="T", min=0, help="Sent only if given.")
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The limit on each reply.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Seconds to wait for each reply.")
    ] = 600,
    retries: Annotated[
        int, typer.Option(metavar="N", min=0, help="Further tries of a call that fails.")
    ] = 5,
    max_cost: Annotated[
        float | None,
        typer.Option(metavar="USD", min=0, help="Stop before the run costs this many dollars."),
    ] = None,
    max_total_tokens: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Stop before the run uses this many tokens."),
    ] = None,
    price: Annotated[
        str | None, typer.Option(metavar="IN,OUT", help="Dollars for a million tokens, in and out.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the episodes and their likely cost, and stop.")
    ] = False,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Processes, on Ray.")
    ] = None,
    ray_address: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="A Ray cluster to run on.")
    ] = None,
) -> None:
    """Step an agent through a suite, store every episode, and print the graded table."""
    known(mode, ["tools"], "mode")
    given = _settings(
        api_base=api_base,
        tool_format=tool_format,
        reasoning=reasoning,
        temperature=temperature,
        max_tokens=max_tokens,
        timeout=timeout,
        retries=retries,
    )
    settings = settings_for(agent, given)
    plan = make_plan(
        agent,
        settings,
        suite=suite,
        families=family or (),
        arms=arm or (),
        seeds=seeds,
        trials=trials,
        axes=parse_axes(axes),
        max_turns=max_turns,
        price=parse_price(price),
    )
    folder, caps = RunFolder(out or _new_folder(agent)), Caps(max_cost, max_total_tokens)
    if dry_run:
        print_forecast(progress_of(folder, plan))
        return
    try:
        with writing(folder, plan) as writer:
            tally, stopped = writer.tally, None
            _check_cost_cap(max_cost, tally.plan)
            if tally.settled:
                note(f"Resuming: {tally.settled} of {plan.size} episodes are already done.")
            if tally.settled < plan.size:
                with hire(plan, settings, workers, ray_address) as crew:
                    stopped = run_with_progress(writer, crew, concurrency, caps)
    except KeyboardInterrupt:
        _leave_incomplete(folder, "it was interrupted")
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        _leave_incomplete(folder, f"the folder cannot grow ({error.strerror})")
    summary = summarise(folder, tally)
    print_reports([summary])
    if not summary.complete:
        _leave_incomplete(folder, stopped or "some episodes errored")
    note(f"Stored in {folder.path}")


def _settings(**given: Any) -> ModelSettings:
    try:
        return ModelSettings(**given)
    except ValidationError as error:
        raise UsageError(f"Bad value for --{explain(error).replace('_', '-')}.") from None


def _check_cost_cap(cap: float | None, plan: Plan) -> None:
    if cap is not None and not isfinite(cap):
        raise UsageError("--max-cost must be a number of dollars.")
    if cap is None or plan.settings is None or plan.price:
        return

    from brinkgym_agents.pricing import listed_price  # litellm takes seconds to import.

    if listed_price(plan.agent) is None:
        raise UsageError(
            f"--max-cost needs a price, and none is known for {plan.agent}. "
            "Give --price IN,OUT in dollars for a million tokens, or use --max-total-tokens."
        )


def _leave_incomplete(folder: RunFolder, cause: str) -> NoReturn:
    note(f"Incomplete, because {cause}. To resume, repeat the command with --out {folder.path}")
    raise typer.Exit(Exit.INCOMPLETE)


def _new_folder(agent: str) -> Path:
    name = re.sub(r"[^A-Za-z0-9.]+", "-", agent)[:80]
    path = stem = Path("runs", f"{datetime.now():%Y%m%d-%H%M%S}-{name}")
    number = 1
    while path.exists():
        number += 1
        path = Path(f"{stem}-{number}")
    return path
