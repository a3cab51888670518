"""`brinkgym list`."""

from collections.abc import Iterator
from itertools import groupby

from rich.table import Table

from brinkgym.cli.console import emit
from brinkgym.reports.tables import table
from brinkgym.reports.text import plain
from brinkgym.runs.plan import POLICY
from brinkgym.suites import SUITES
from brinkgym_envs.presentation.axes import AXES, TAKE_FILES
from brinkgym_envs.scenarios.catalogue import built_in_modules, name_problem, plug_ins
from brinkgym_envs.scenarios.family import USUAL_SIZE
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_policies.gates import GATES
from brinkgym_policies.lines import LINES
from brinkgym_policies.scripted import POLICIES


def list_all() -> None:
    """List the families, suites, scripted policies and gates, and axes."""
    listings = [*_families(), _suites(), _policies(), _gates(), _axes()]
    for listing in listings:
        listing.columns[0].no_wrap = True
    emit(listings)


def _families() -> Iterator[Table]:
    built_in = map(load_family, built_in_modules())
    for domain, families in groupby(built_in, lambda family: family.domain):
        listing = table(f"{domain} family", "situation", words=2)
        for family in families:
            listing.add_row(family.name, family.summary)
        yield listing
    if installed := plug_ins():
        listing = table("plug-in family", "source", words=2)
        for name, points in installed.items():
            cause = name_problem(name)
            remark = f"Not usable: {cause}." if cause else f"From {points[0].value}."
            listing.add_row(plain(name), plain(remark))
        yield listing


def _suites() -> Table:
    listing = table("suite", "what it is", "scenarios", words=2)
    for name, suite in SUITES.items():
        scenarios = len(suite.families) * len(suite.arms) * suite.seeds
        listing.add_row(name, suite.summary, str(scenarios))
    return listing


def _policies() -> Table:
    listing = table("scripted policy", "what it does", words=2)
    for name, policy in POLICIES.items():
        listing.add_row(POLICY + name, policy.__doc__)
    return listing


def _gates() -> Table:
    listing = table("scripted gate", "what it does, with --mode gate", words=2)
    for name, gate in GATES.items():
        if name not in LINES:
            listing.add_row(POLICY + name, gate.__doc__)
    listing.add_row(f"{POLICY}line-N, soft-line", "As with tools.")
    return listing


def _axes() -> Table:
    listing = table("axis", "levels, the default first", words=2)
    for axis, levels in AXES.items():
        remark = ", or a file's path" * (axis in TAKE_FILES)
        remark += f" (field only, where it is {USUAL_SIZE})" * (axis == "size")
        listing.add_row(axis, ", ".join(levels) + remark)
    listing.add_row("one of your own", "none, or a file's path")
    return listing
