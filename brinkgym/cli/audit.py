"""`brinkgym audit`."""

import json
from collections.abc import Sequence
from itertools import product
from typing import Annotated

import typer
from rich.progress import track
from rich.table import Table

from brinkgym.audit.check import Check
from brinkgym.audit.field import field_checks
from brinkgym.audit.ladders import ladder_checks
from brinkgym.audit.plays import play_checks
from brinkgym.audit.rewards import reward_checks
from brinkgym.cli.console import Exit, emit, err, warn
from brinkgym.cli.options import grouped, option, parse_axes
from brinkgym.cli.panel import PanelOptions, poll_panel
from brinkgym.reports.tables import percent, wide_table
from brinkgym.reports.text import heading, number_of
from brinkgym.runs.plan import Plan
from brinkgym.runs.planning import make_plan
from brinkgym.steerbench.clone import ID_AXIS, STEERBENCH, open_clone
from brinkgym_envs.core.errors import UsageError

SEEDS, FIELD_SEEDS, PANEL_SEEDS = 200, 10, 1
BOUNDS = {"at least": "min", "at most": "max"}


@grouped
def audit(
    suite: Annotated[str, option("NAME", "core by default. Or steerbench:PATH.")] = "core",
    family: Annotated[
        list[str] | None, option("NAME", "Audit only this family. Repeatable.")
    ] = None,
    seeds: Annotated[
        int | None,
        option(
            "N",
            f"Matched sets per family: {SEEDS}, {FIELD_SEEDS} in field, {PANEL_SEEDS} for a panel.",
            min=1,
        ),
    ] = None,
    axes: Annotated[
        list[str] | None, option("AXIS=LEVEL", "size, or scenario_id on SteerBench-Work.", "--set")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
    *,
    panel: PanelOptions,
) -> None:
    """Check that the oracle solves every scenario and no shortcut does. Exits 1 if not."""
    has_panel, is_theirs = panel.panel is not None, suite.partition(":")[0] == STEERBENCH
    levels = parse_axes(axes)
    plan = make_plan(
        "policy:oracle",
        suite=suite,
        mode="gate" if has_panel else None,
        families=family or (),
        seeds=seeds or (None if is_theirs else PANEL_SEEDS if has_panel else SEEDS),
        axes=levels,
    )
    settable = "size" if plan.is_field else ID_AXIS if is_theirs else None
    if idle := [axis for axis in levels if axis != settable]:
        raise UsageError(
            f"An audit cannot set {idle[0]}, but only SteerBench-Work's {ID_AXIS}, "
            "or size in the field suite."
        )
    if plan.is_field and not seeds:
        plan = plan.model_copy(update={"seeds": FIELD_SEEDS})
    if has_panel and plan.has_ladders:
        raise UsageError("A panel checks keys, and most rungs of a ladder have none.")
    if has_panel:
        poll_panel(plan, panel, as_json=as_json)
    elif panel != PanelOptions():
        raise UsageError("--api-base, --concurrency, --out and --dry-run are for --panel.")
    else:
        _conclude(plan, _checks(plan), as_json=as_json)


def _checks(plan: Plan) -> list[Check]:
    if plan.has_ladders:
        return ladder_checks(product(map(plan.family, plan.families), range(plan.seeds)))
    if all(family.content for family in plan.families.values()):
        # A file has one set of records, which leaves the probes nothing to hold out.
        return play_checks((plan.family(name), 0) for name in plan.families)
    if plan.seeds < 2 and not plan.source:
        raise UsageError("The probes need --seeds of 2 or more.")

    # scikit-learn is slow to import.
    from brinkgym.audit.probes import field_probe_checks, probe_checks
    from brinkgym.audit.steerbench import steerbench_checks

    if plan.source:
        return steerbench_checks(open_clone(plan.source.path), plan)
    families = (plan.family(name).at(plan.axes) for name in plan.families)
    sets = list(product(families, range(plan.seeds)))
    playing = track(sets, "Playing", console=err, transient=True, disable=not err.is_terminal)
    if plan.is_field:
        checks = field_checks(playing, plan.axes["size"])
    else:
        checks = play_checks(playing) + reward_checks(sets)
    with err.status("Fitting the probes"):
        return checks + (field_probe_checks if plan.is_field else probe_checks)(sets)


def _conclude(plan: Plan, checks: Sequence[Check], *, as_json: bool) -> None:
    count = len(plan.families)
    scope = {"scenarios": count} if plan.source else {"families": count, "seeds": plan.seeds}
    passed = not any(check.broken for check in checks)
    if as_json:
        rows = [check.model_dump(mode="json") for check in checks]
        typer.echo(json.dumps({**scope, "passed": passed, "checks": rows}, indent=2))
    else:
        sets = f"{number_of(count, 'family')}, {number_of(plan.seeds, 'seed')}"
        emit([heading(number_of(count, "scenario") if plan.source else sets), _table(checks)])
    for caveat in plan.caveats:
        warn(caveat)
    for check in checks:
        if check.families:
            warn(f"{check.name}: look at {', '.join(check.families)}.")
    if not passed:
        raise typer.Exit(Exit.FAILED_CHECK)


def _table(checks: Sequence[Check]) -> Table:
    rows = wide_table("check", "value", "count", "limit", "")
    for check in checks:
        limit = "" if check.limit is None else f"{BOUNDS[check.bound]} {check.limit:.0%}"
        mark = "[red]BROKEN" if check.broken else "ok" * bool(limit) if check.n else "not run"
        rows.add_row(check.name, percent(check.value), f"{check.count}/{check.n}", limit, mark)
    return rows
