"""`brinkgym sweep`."""

from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.checks import CheckOptions
from brinkgym.cli.dry_run import print_forecast, print_power
from brinkgym.cli.invocation import new_folder, play_runs, warn_of_unused_names
from brinkgym.cli.options import (
    AgentOptions,
    InvocationOptions,
    ScopeOptions,
    grouped,
    option,
    parse_pairs,
)
from brinkgym.runs.resume import progress_of
from brinkgym.sweeps.design import lay_out
from brinkgym.sweeps.stored import SweepFolder
from brinkgym.sweeps.study import Condition, Study, read_sweep
from brinkgym_envs.core.errors import UsageError


@grouped
def sweep(
    given: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT... [FILE.yaml]",
            help="Agents, a sweep file, or both: the agents then replace the file's.",
        ),
    ],
    vary: Annotated[
        list[str] | None,
        option("AXIS=LEVEL,LEVEL", "An axis and its levels, the baseline first. Repeatable."),
    ] = None,
    crossed: Annotated[
        bool, typer.Option("--crossed", help="Every combination, not one axis at a time.")
    ] = False,
    *,
    scope: ScopeOptions,
    settings: AgentOptions,
    invocation: InvocationOptions,
    checks: CheckOptions,
) -> None:
    """Run an ablation. Plays the same scenarios at several levels of some axes, and compares."""
    files = [name for name in given if name.lower().endswith((".yaml", ".yml"))]
    if files[1:]:
        raise UsageError(f"Give one sweep file, not {len(files)}.")
    study = scope.over(read_sweep(Path(files[0])) if files else Study())
    agents = [Condition(model=name) for name in given if name not in files] or study.agents
    varied = {
        axis: tuple(level.strip() for level in levels.split(","))
        for axis, levels in parse_pairs("--vary", vary or ()).items()
    }
    study = study.but(
        agents=settings.under(agents), vary=study.vary | varied, crossed=crossed or study.crossed
    )
    if not study.agents:
        raise UsageError(f"{files[0]} lists no agents. Name one: brinkgym sweep AGENT {files[0]}")
    if not study.vary:
        raise UsageError("Say what to vary, such as --vary tool_names=plain,opaque.")
    run_study(study, Path(files[0]).stem if files else f"sweep-{given[0]}", invocation, checks)


def run_study(study: Study, title: str, options: InvocationOptions, checks: CheckOptions) -> None:
    folder = SweepFolder(options.out or new_folder(title))
    design, specs = lay_out(study, folder.earlier_comparisons())
    checks.rehearse(specs[0].plan)
    warn_of_unused_names([spec.plan for spec in specs])
    folder.check_continues(design)
    if options.dry_run:
        tallies = {
            name: progress_of(cell, spec.plan)
            for name, cell, spec in zip(design.cells, folder.cells(design), specs, strict=True)
        }
        print_forecast(tallies)
        print_power(design, tallies)
        return
    play_runs(folder.path, specs, options, checks, design)
