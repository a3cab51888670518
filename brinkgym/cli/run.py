"""`brinkgym run`."""

from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.checks import CheckOptions
from brinkgym.cli.console import warn
from brinkgym.cli.dry_run import print_forecast
from brinkgym.cli.invocation import new_folder, play_runs, warn_of_unused_names
from brinkgym.cli.options import AgentOptions, InvocationOptions, ScopeOptions, grouped, option
from brinkgym.cli.sweep import run_study
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.planning import has_effect, settle_level
from brinkgym.runs.players import RunSpec
from brinkgym.runs.resume import progress_of
from brinkgym.sweeps.stored import SweepFolder
from brinkgym.sweeps.study import Condition, Scope, read_roster
from brinkgym_envs.core.errors import UsageError


@grouped
def run(
    agent: Annotated[
        str | None,
        typer.Argument(
            metavar="AGENT",
            help="A litellm model, policy:NAME, python:mod:obj or command:PROGRAM.",
        ),
    ] = None,
    roster: Annotated[
        Path | None, option("FILE", "Run every condition in this YAML file instead.")
    ] = None,
    *,
    scope: ScopeOptions,
    settings: AgentOptions,
    invocation: InvocationOptions,
    checks: CheckOptions,
) -> None:
    """Test an agent on a suite. Stores every episode, and prints the scores."""
    if roster and not agent:
        study = scope.over(read_roster(roster))
        run_study(study.but(agents=settings.under(study.agents)), roster.stem, invocation, checks)
    elif agent and not roster:
        (condition,) = settings.under([Condition(model=agent)])
        _run_one(condition, scope.over(Scope()), invocation, checks)
    else:
        raise UsageError("Give either an AGENT or --roster FILE.")


def _run_one(
    condition: Condition, scope: Scope, options: InvocationOptions, checks: CheckOptions
) -> None:
    plan = scope.plan(condition)
    checks.rehearse(plan)
    folder = RunFolder(options.out or new_folder(plan.agent))
    if SweepFolder(folder.path).design_file.exists():
        raise UsageError(f"{folder.path} holds a sweep. Choose another --out.")
    for axis, level in scope.set.items():
        settled = settle_level(axis, level)
        if not any(has_effect(plan, name, axis, settled) for name in plan.families):
            warn(f"{axis}={level} changes nothing in these scenarios.")
    warn_of_unused_names([plan])
    if options.dry_run:
        print_forecast({plan.label: progress_of(folder, plan)})
        return
    play_runs(folder.path, [RunSpec(plan, condition.settings)], options, checks)
