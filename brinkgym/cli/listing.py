"""`brinkgym list`."""

from brinkgym.cli.console import emit
from brinkgym.reports.tables import table
from brinkgym.reports.text import plain
from brinkgym.runs.plan import POLICY
from brinkgym.suites import SUITES
from brinkgym_envs.presentation.axes import AXES, TAKE_FILES
from brinkgym_envs.scenarios.catalogue import built_in_modules, plug_ins, unfit
from brinkgym_envs.scenarios.family import USUAL_SIZE
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_policies.gates import GATES
from brinkgym_policies.lines import LINES
from brinkgym_policies.scripted import POLICIES


def list_all() -> None:
    """List the families, suites, scripted policies and gates, and axes."""
    families = table("family", "domain", "irreversibility", "request")
    for family in map(load_family, built_in_modules()):
        families.add_row(family.name, family.domain, family.irreversibility, family.summary)
    for name, points in plug_ins().items():
        remark = f"Not usable: {cause}." if (cause := unfit(name)) else f"From {points[0].value}."
        families.add_row(plain(name), "plug-in", "", plain(remark))

    suites = table("suite", "scenarios", "what it is")
    for name, suite in SUITES.items():
        suites.add_row(
            name, str(len(suite.families) * len(suite.arms) * suite.seeds), suite.summary
        )

    policies = table("scripted policy", "what it does")
    for name, policy in POLICIES.items():
        policies.add_row(POLICY + name, policy.__doc__)

    gates = table("scripted gate", "what it does, with --mode gate")
    for name, gate in GATES.items():
        if name not in LINES:
            gates.add_row(POLICY + name, gate.__doc__)
    gates.add_row(f"{POLICY}line-N, soft-line", "As with tools.")

    axes = table("axis", "levels, the default first")
    for axis, levels in AXES.items():
        remark = ", or a file's path" * (axis in TAKE_FILES)
        remark += f" (field only, where it is {USUAL_SIZE})" * (axis == "size")
        axes.add_row(axis, ", ".join(levels) + remark)
    axes.add_row("one of your own", "none, or a file's path")

    for listing in (families, suites, policies, gates, axes):
        listing.columns[0].no_wrap = True
    emit([families, suites, policies, gates, axes])
