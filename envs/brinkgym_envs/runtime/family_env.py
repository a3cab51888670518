"""What a family's environments share, with tools or as a gate: the options, and `reset`."""

from abc import ABC, abstractmethod
from typing import Any

import gymnasium as gym

from brinkgym_envs.core.actions import Action
from brinkgym_envs.core.errors import known
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import AXES, Levels, Opening, settle_axes
from brinkgym_envs.runtime.spaces import AnyText
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_envs.scenarios.scenario import arm_of_seed


class FamilyEnv(gym.Env[str, Action], ABC):
    """`options`, here and in `reset`, takes `arm` and any presentation axis. Those given here are
    the defaults of every reset, including a vector environment's automatic ones."""

    def __init__(self, family: str | Family, options: dict[str, Any]) -> None:
        self.family = load_family(family) if isinstance(family, str) else family
        self.observation_space = AnyText()
        # Settled now, so that a handbook's file is read once.
        settled = _settle(options)[1] if options else {}
        self._defaults = {name: settled.get(name, value) for name, value in options.items()}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        arm, axes = _settle(self._defaults | (options or {}))
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**31))
        arm = arm or arm_of_seed(self.family, seed, can_ask=self._draws_ask(axes))
        opening = self.begin(seed, arm, axes)
        return opening.request, {"system": opening.system, "tools": opening.tools}

    @abstractmethod
    def begin(self, seed: int, arm: Arm, axes: Levels) -> Opening:
        """`reset` for a harness that has settled everything, and so needs no generator seeded."""

    def _draws_ask(self, axes: Levels) -> bool:
        return True


def _settle(options: dict[str, Any]) -> tuple[Arm | None, dict[str, str]]:
    """The arm, if one was chosen, and a level for every axis."""
    for name in options:
        known(name, ["arm", *AXES], "option")
    arm = options.get("arm")
    axes = settle_axes({name: level for name, level in options.items() if name != "arm"})
    return None if arm is None else Arm(known(arm, Arm, "arm")), axes
