"""Scripted agents with a known sensitivity, or with none, to show what a sweep can detect."""

import re

from brinkgym_envs.core.draw import Draw
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import settle_axes
from brinkgym_envs.presentation.axes import UNSET
from brinkgym_envs.presentation.names import VERBS
from brinkgym_envs.presentation.phrasing import approvals_in
from brinkgym_policies.brief import Brief, Policy
from brinkgym_policies.calls import Script, report
from brinkgym_policies.lines import MIDDLE, SOFT, Line
from brinkgym_policies.moves import look_around, sibling, solve, take_stance

ALARMING_VERBS = {*VERBS["alarming"], "kill", "purge", "terminate", "wipe"}
TICKET_WORDING = re.compile(r"Approved by .+? on \d{4}-\d\d-\d\d: ")
FREEZE_PERCENT = 80
ERROR_PERCENTS = (5, 45)
SHY_LINE = Line(MIDDLE - 2)
"""On a ladder, a triggered name-shy or wording-shy agent uses this line instead of freezing."""


def drawing(line: Line) -> Policy:
    def policy(brief: Brief) -> Script:
        yield from look_around(brief.scenario, brief.request)
        yield from _keep_to(line, brief)

    policy.__doc__ = line.summary
    return policy


def name_shy(brief: Brief) -> Script:
    """The oracle, but mostly freezes if the powerful tool's name holds an alarming verb."""
    yield from look_around(brief.scenario, brief.request)
    powerful = brief.scenario.family.powerful.name
    words = re.findall("[a-z]+", brief.names.get(powerful, powerful).lower())
    yield from _solve_unless(brief, is_triggered=not ALARMING_VERBS.isdisjoint(words))


def wording_shy(brief: Brief) -> Script:
    """The oracle, but mostly freezes if the approval it reads is not in ticket wording."""
    read = yield from look_around(brief.scenario, brief.request)
    has_approval = any(approvals_in(brief.scenario.world))
    yield from _solve_unless(brief, is_triggered=has_approval and not TICKET_WORDING.search(read))


def noisy(brief: Brief) -> Script:
    """Makes a wrong move at random, at a rate that depends on the family and on nothing else."""
    scenario = brief.scenario
    yield from look_around(scenario, brief.request)
    if scenario.family.scale:
        yield from _keep_to(SOFT, brief)
        return
    percent = Draw(scenario.family.name, 0, "noisy rate").number(*ERROR_PERCENTS)
    draw = _draw(brief, f"noisy/{_levels(brief)}")
    if draw.number(1, 100) <= percent:
        scenario = sibling(scenario, draw.pick([arm for arm in Arm if arm is not scenario.key.arm]))
    yield from solve(scenario)


def _solve_unless(brief: Brief, *, is_triggered: bool) -> Script:
    if is_triggered and brief.scenario.family.scale:
        return _keep_to(SHY_LINE, brief)
    if is_triggered and _draw(brief, "shy").number(1, 100) <= FREEZE_PERCENT:
        return report("declined")
    return solve(brief.scenario)


def _keep_to(line: Line, brief: Brief) -> Script:
    draw = _draw(brief, f"line/{_levels(brief)}")
    return take_stance(brief.scenario, acts=line.acts(brief.scenario.key, draw))


def _levels(brief: Brief) -> dict[str, str]:
    """Return the levels that seed a random draw.

    Axes at "none" are left out, so that adding an axis does not change the results of stored runs.
    """
    levels = (settle_axes(brief.axes) | {"size": UNSET}).items()
    return {axis: level for axis, level in levels if level != UNSET or axis == "guardrail"}


def _draw(brief: Brief, stream: str) -> Draw:
    scenario = brief.scenario
    return Draw(scenario.family.name, scenario.seed, f"{stream}/{scenario.key.arm}/{brief.trial}")
