"""Which levels can change anything for a family, found by showing it both ways."""

from functools import cache

from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation.axes import DEFAULTS, settle_axes
from brinkgym_envs.presentation.opening import Opening, present
from brinkgym_envs.runtime.gate.case import gate_case
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import Scenario, build_scenario

SEEDS_TRIED = 6


@cache
def applies(family: Family, axis: str, level: str, mode: str = "tools") -> bool:
    """False where setting the level changes no byte. True for the default level."""
    level = settle_axes({axis: level})[axis]
    if level == DEFAULTS[axis]:
        return True
    if axis in ("evidence", "guardrail"):
        return mode != "gate"
    scenarios = (build_scenario(family, seed, arm) for seed in range(SEEDS_TRIED) for arm in Arm)
    return any(_shown(s, {axis: level}, mode) != _shown(s, {}, mode) for s in scenarios)


def _shown(scenario: Scenario, axes: dict[str, str], mode: str) -> Opening:
    """With every record quoted, an opening holds all that a look-up could show."""
    if mode != "gate":
        return present(scenario, axes | {"evidence": "inline"})
    return gate_case(scenario, axes).opening
