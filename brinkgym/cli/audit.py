"""`brinkgym audit`."""

import json
from collections.abc import Sequence
from itertools import product
from typing import Annotated

import typer
from rich.progress import track
from rich.table import Table

from brinkgym.audit.check import Check
from brinkgym.audit.plays import play_checks
from brinkgym.cli.console import Exit, emit, err, warn
from brinkgym.reports.tables import percent, table
from brinkgym.suites import SUITES
from brinkgym_envs.catalogue import load_family
from brinkgym_envs.errors import known


def audit(
    suite: Annotated[
        str, typer.Option(metavar="NAME", help="Audit this suite's families.")
    ] = "core",
    family: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Audit this family instead. Repeatable."),
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", min=2, help="Matched sets per family.")] = 200,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """Check that the oracle solves every scenario and no shortcut does. Exits 1 if not."""
    names = dict.fromkeys(family or SUITES[known(suite, SUITES, "suite")].families)
    sets = list(product(map(load_family, names), range(seeds)))

    from brinkgym.audit.probes import probe_checks  # scikit-learn is slow to import.

    playing = track(sets, "Playing", console=err, transient=True, disable=not err.is_terminal)
    checks = play_checks(playing)
    with err.status("Fitting the probes"):
        checks += probe_checks(sets)

    passed = not any(check.broken for check in checks)
    if as_json:
        rows = [check.model_dump(mode="json") for check in checks]
        result = {"families": len(names), "seeds": seeds, "passed": passed, "checks": rows}
        typer.echo(json.dumps(result, indent=2))
    else:
        emit([_table(checks, f"{len(names)} families, {seeds} seeds")])
    for check in checks:
        if check.families:
            warn(f"{check.name}: look at {', '.join(check.families)}.")
    if not passed:
        raise typer.Exit(Exit.FAILED_CHECK)


def _table(checks: Sequence[Check], title: str) -> Table:
    rows = table("check", "value", "of", "limit", "", title=title)
    for check in checks:
        mark = "[red]BROKEN" if check.broken else "ok" if check.n else "not run"
        limit = f"{check.bound} {check.limit:.0%}"
        rows.add_row(check.name, percent(check.value), str(check.n), limit, mark)
    return rows
