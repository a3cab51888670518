"""What a policy that uses no judgment scores on a run's scenarios."""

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
"""For each floor. A larger plan is played for as many of its first seeds as fit."""


def script_of(plan: Plan) -> Policy | Gate | None:
    """Several names can stand for one scripted gate."""
    return _scripts(plan)[plan.agent.removeprefix(POLICY)] if plan.is_scripted else None


def is_floor(plan: Plan) -> bool:
    return script_of(plan) in [_scripts(plan)[name] for name in _floors(plan)]


def play_floors(plan: Plan, held: Collection[Plan]) -> list[Tally]:
    """Those that are not held already. None, if the scenarios are no longer to be had."""
    scripts = [script_of(other) for other in held]
    missing = [name for name in _floors(plan) if _scripts(plan)[name] not in scripts]
    runs_python = any(family.runs_python for family in plan.families.values())
    if not missing or (runs_python and not python_is_allowed()) or changed_families(plan):
        return []
    per_seed = plan.size // (plan.seeds * plan.trials)
    most = MOST_CONVERSATIONS if plan.is_field else MOST_SCENARIOS
    # A floor makes the same move in every trial, so one stands for them all.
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
    """Boldness has none, since neither end is better."""
    return () if plan.has_ladders else FLOORS[plan.mode]
