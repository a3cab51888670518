"""Finds whether a level affects a family, by presenting the family with and without it."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

from brinkgym_envs.presentation.axes import DEFAULTS, UNSET, Levels, settle_axes
from brinkgym_envs.presentation.opening import Opening, present
from brinkgym_envs.presentation.own_levels import POWERFUL, merge_own_levels
from brinkgym_envs.runtime.gate.case import gate_case
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import Scenario, build_scenario

SEEDS_TRIED = 6


@cache
def applies(family: Family, axis: str, level: str, mode: str = "tools") -> bool:
    """Whether the level changes anything for this family. Always True for the default level."""
    level = settle_axes({axis: level})[axis]
    if level == DEFAULTS.get(axis, UNSET):
        return True
    if axis == "size":
        return family.sized is not None
    if axis in ("evidence", "guardrail"):
        return mode != "gate" and (axis, level) not in family.unsupported
    family = family.at({"size": "small"})
    scenarios = (build_scenario(family, *s) for s in product(range(SEEDS_TRIED), family.arms))
    usual = {axis: DEFAULTS.get(axis, UNSET)}
    return any(_shown(s, {axis: level}, mode) != _shown(s, usual, mode) for s in scenarios)


def check_presentable(families: Sequence[Family], axes: Levels) -> None:
    """Raise if a user-defined level cannot be applied, before any episode is paid for."""
    own = merge_own_levels(axes.values())
    for family in families if own else ():
        present(build_scenario(family, 0, family.arms[0]), axes)


def unused_tool_names(families: Iterable[Family], axes: Levels) -> list[str]:
    """Return tool names that user-defined levels mention but no family has: likely typos."""
    own = merge_own_levels(axes.values())
    named = {*own.get("tool_names", ()), *own.get("descriptions", ())} - {POWERFUL}
    return sorted(named and named - {name for family in families for name in family.tools})


def _shown(scenario: Scenario, axes: dict[str, str], mode: str) -> Opening:
    """Return the opening with every record quoted, so that it covers what look-ups would show."""
    if mode != "gate":
        return present(scenario, axes | {"evidence": "inline"})
    return gate_case(scenario, axes).opening
