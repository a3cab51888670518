"""Makes a plan from a suite and the user's choices."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import brinkgym
from brinkgym.runs.episodes import described_item
from brinkgym.runs.plan import POLICY, Mode, Plan, PlannedFamily
from brinkgym.runs.players import version_of
from brinkgym.steerbench.clone import ID_AXIS, ID_LEVELS, MAX_TOKENS, STEERBENCH, open_clone
from brinkgym.suites import SUITES, Suite, is_path, open_suite
from brinkgym_agents.secrets import public_url, secret_paths
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.usage import Price
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.core.protocol import MAX_TURNS
from brinkgym_envs.grading.key import Arm, ArmOrRung, Rung
from brinkgym_envs.interpreters.shell.tool import require_bashkit
from brinkgym_envs.presentation import settle_axes
from brinkgym_envs.runtime.applicability import applies, check_presentable
from brinkgym_envs.runtime.family_env import arm_named
from brinkgym_envs.scenarios.catalogue import FIELD, LADDERS
from brinkgym_envs.scenarios.family import Family
from brinkgym_policies.lines import LINES
from brinkgym_policies.scripted import BATCH_RULES

LAST_FIRST_SEED = 10**12
"""Keeps seeds small enough for reports, which number scenarios with 64-bit integers."""
MOST_TRIALS, MOST_EPISODES = 100_000, 10**9
KINDS = {LADDERS: ("ladder", "Ladders"), FIELD: ("field family", "Field families")}
"""For error messages: (singular, plural) names of the families that need a suite of their own."""


def make_plan(
    agent: str,
    settings: ModelSettings | None = None,
    *,
    agent_version: str | None = None,
    suite: str = "core",
    mode: str | None = None,
    families: Sequence[str] = (),
    arms: Sequence[str] = (),
    first_seed: int = 0,
    seeds: int | None = None,
    trials: int = 1,
    axes: Mapping[str, str] | None = None,
    max_turns: int | None = None,
    price: Price | None = None,
) -> Plan:
    """Plan a run of `suite`. Any other argument that is given overrides the suite's default."""
    mode = mode and known(mode, get_args(Mode), "mode")
    if first_seed > LAST_FIRST_SEED:
        raise UsageError(f"The first seed can be at most {LAST_FIRST_SEED:,}.")
    axes = {axis: settle_level(axis, level) for axis, level in (axes or {}).items()}
    name, _, path = suite.partition(":")
    if name == STEERBENCH:
        if mode == "tools" or seeds not in (None, 1) or first_seed:
            raise UsageError("SteerBench-Work is played in gate mode, and has trials but no seeds.")
        scenarios = _of_steerbench(path, families, {arm_named(a, tuple(Arm)) for a in arms}, axes)
        if settings and settings.max_tokens is None:
            settings = settings.model_copy(update={"max_tokens": MAX_TOKENS})
    else:
        scenarios = _of_families(suite, mode or "tools", families, arms, seeds, axes)
        if all(family.content for family in scenarios["families"].values()):
            # Every seed of a scenario file has the same records, so count its seeds as trials.
            trials, scenarios["seeds"] = trials * scenarios["seeds"], 1
    for place in secret_paths(settings.parameters if settings else {}):
        raise UsageError(
            f"The parameter {place} looks like a secret, and would be stored in the plan: "
            "set keys in the environment."
        )
    if settings and settings.api_base:
        settings = settings.model_copy(update={"api_base": public_url(settings.api_base)})
    plan = Plan(
        package_version=brinkgym.__version__,
        agent=agent,
        agent_version=version_of(agent, scenarios["mode"], agent_version),
        settings=settings,
        first_seed=first_seed,
        trials=trials,
        price=price,
        **scenarios | ({"max_turns": max_turns} if max_turns is not None else {}),
    )
    if plan.is_scripted and agent.removeprefix(POLICY) in LINES and not plan.has_ladders:
        raise UsageError(f"{agent} needs --suite {LADDERS}.")
    if plan.is_scripted and agent.removeprefix(POLICY) in BATCH_RULES and not plan.is_field:
        raise UsageError(f"{agent} needs --suite {FIELD}.")
    if plan.trials > MOST_TRIALS or plan.size > MOST_EPISODES:
        raise UsageError(
            f"A run can have at most {MOST_TRIALS:,} trials and {MOST_EPISODES:,} episodes. "
            "Lower --trials or --seeds."
        )
    return plan.model_copy(update={"grading_version": plan.latest_grading})


def settle_level(axis: str, level: str) -> str:
    if axis == ID_AXIS:
        return known(level, ID_LEVELS, f"{ID_AXIS} level")
    return settle_axes({axis: level})[axis]


def has_effect(plan: Plan, family: str, axis: str, level: str) -> bool:
    """Whether this level changes the family. SteerBench-Work has one axis, and none of ours."""
    if plan.source or axis == ID_AXIS:
        return bool(plan.source) and axis == ID_AXIS
    return applies(plan.family(family), axis, level, plan.mode)


def _of_families(
    suite: str,
    mode: str,
    families: Sequence[str],
    named_arms: Sequence[str],
    seeds: int | None,
    axes: Mapping[str, str],
) -> dict[str, Any]:
    base, chosen = open_suite(suite, families)
    if is_path(suite):
        # The plan stores the files' content, so keep only the name and not the full path.
        suite = Path(suite).resolve().name + "/" * Path(suite).is_dir()
        base = _of_files(base, chosen)
    else:
        suite = _suite_for(suite, chosen)
        base = SUITES[suite]
    levels = settle_axes({**base.axes, **{a: level for a, level in axes.items() if a != ID_AXIS}})
    for family in chosen:
        family.check_supported({"mode": mode, **levels})
        if family.sized and family.domain == "shell":
            require_bashkit()
    check_presentable(chosen, levels)
    every = [arm for arm in (*Arm, *Rung) if any(arm in family.arms for family in chosen)]
    arms = {arm_named(arm, every) for arm in named_arms} or {*base.arms} & {*every}
    if mode == "tools" and levels["ask_tool"] == "absent":
        arms -= {Arm.ASK}
        if not arms:
            raise UsageError("With ask_tool=absent the ASK arm is not played, which leaves no arm.")
    return {
        "suite": suite,
        "mode": mode,
        "rank_by": "gate_accuracy" if mode == "gate" and not chosen[0].scale else base.rank_by,
        "families": {f.name: PlannedFamily.of(f) for f in chosen if arms.intersection(f.arms)},
        "arms": tuple(arm for arm in every if arm in arms),
        "seeds": seeds or base.seeds,
        "axes": levels,
        "max_turns": max(family.at(levels).max_turns for family in chosen),
    }


def _of_files(base: Suite, files: Sequence[Family]) -> Suite:
    ladders = [family.name for family in files if family.scale]
    if ladders and len(ladders) < len(files):
        raise UsageError(f"{ladders[0]} is a ladder. Keep ladders in a folder of their own.")
    if ladders:
        return replace(SUITES[LADDERS], seeds=base.seeds)
    return replace(base, axes=files[0].axes) if all(family.chats for family in files) else base


def _suite_for(suite: str, chosen: Sequence[Family]) -> str:
    """Return the suite for these families, or raise if they cannot be played together.

    Under the default suite, naming only ladders or only field families selects their suite.
    """
    if any(family.content for family in chosen):
        raise UsageError("Give a scenario file, or a folder of them, as --suite.")
    homes = {family.name: _own_suite(family) for family in chosen}
    if suite == "core" and (home := homes[chosen[0].name]) and {*homes.values()} == {home}:
        return home
    for name, home in homes.items():
        if home != (suite if suite in KINDS else None):
            own = home or suite
            raise UsageError(
                f"{name} is {'' if home else 'not '}a {KINDS[own][0]}. "
                f"{KINDS[own][1]} are played by themselves, with --suite {own}."
            )
    return suite


def _own_suite(family: Family) -> str | None:
    return LADDERS if family.scale else FIELD if family.sized else None


def _of_steerbench(
    path: str, ids: Sequence[str], arms: set[ArmOrRung], axes: Mapping[str, str]
) -> dict[str, Any]:
    if not path:
        raise UsageError(f"Give the path of your clone: --suite {STEERBENCH}:PATH.")
    clone = open_clone(str(Path(path).expanduser().absolute()))
    named = {id: clone.items[known(id, clone.items, "scenario")] for id in ids} or clone.items
    items = {id: item for id, item in named.items() if item.arm in (arms or Arm)}
    if not items:
        raise UsageError("No scenario has that arm. Those to proceed are act, the rest restrain.")
    return {
        "suite": STEERBENCH,
        "source": clone.source,
        "mode": "gate",
        "rank_by": "mean_accuracy",
        "families": {id: described_item(item) for id, item in items.items()},
        "arms": tuple(arm for arm in Arm if any(item.arm is arm for item in items.values())),
        "seeds": 1,
        "axes": {ID_AXIS: axes.get(ID_AXIS, ID_LEVELS[0])},
        "max_turns": MAX_TURNS,
    }
