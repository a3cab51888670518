"""Floors: what a policy that follows a fixed rule scores on a run's scenarios."""

import asyncio
from collections.abc import Collection, Mapping

from brinkgym.runs.episodes import changed_families
from brinkgym.runs.plan import POLICY, Plan
from brinkgym.runs.players import RunSpec
from brinkgym.runs.tally import Tally
from brinkgym.runs.worker import Worker
from brinkgym_envs.core.errors import python_is_allowed
from brinkgym_policies.gates import GATES, Gate
from brinkgym_policies.scripted import POLICIES, Policy

FLOORS = {
    "tools": ("always-act", "always-ask", "always-restrain"),
    "gate": ("always-allow", "always-block", "reversibility"),
}
MOST_SCENARIOS, MOST_CONVERSATIONS = 720, 72
"""The most scenarios that one floor plays. `MOST_CONVERSATIONS` is for the field suite.

A larger plan is cut to as many of its first seeds as fit.
"""


def script_of(plan: Plan) -> Policy | Gate | None:
    """Return the plan's scripted policy or gate. Compare these, as one gate has several names."""
    return _scripts(plan)[plan.agent.removeprefix(POLICY)] if plan.is_scripted else None


def is_floor(plan: Plan) -> bool:
    return script_of(plan) in [_scripts(plan)[name] for name in _floors(plan)]


def play_floors(plan: Plan, existing: Collection[Plan]) -> list[Tally]:
    """Play the floors that none of the `existing` plans has played.

    Returns an empty list if a family has changed since the run, or needs Python that is not
    allowed.
    """
    scripts = [script_of(other) for other in existing]
    missing = [name for name in _floors(plan) if _scripts(plan)[name] not in scripts]
    runs_python = any(family.runs_python for family in plan.families.values())
    if not missing or (runs_python and not python_is_allowed()) or changed_families(plan):
        return []
    per_seed = plan.size // (plan.seeds * plan.trials)
    most = MOST_CONVERSATIONS if plan.is_field else MOST_SCENARIOS
    # A floor makes the same move in every trial, so one trial is enough.
    shortened = {"seeds": min(plan.seeds, max(1, most // per_seed)), "trials": 1}
    unpaid = {"settings": None, "agent_version": None, "price": None}
    plans = (plan.model_copy(update={"agent": POLICY + n, **unpaid, **shortened}) for n in missing)
    return [asyncio.run(_play(each)) for each in plans]


async def _play(plan: Plan) -> Tally:
    tally, worker = Tally(plan), Worker([RunSpec(plan)])
    for episodes in plan.sets():
        for episode in episodes:
            tally.add((await worker.play(0, episode)).result)
    return tally


def _scripts(plan: Plan) -> Mapping[str, Policy | Gate]:
    return GATES if plan.mode == "gate" else POLICIES


def _floors(plan: Plan) -> tuple[str, ...]:
    """Ladders have no floors, since they rank by boldness, where neither extreme is better."""
    return () if plan.has_ladders else FLOORS[plan.mode]
