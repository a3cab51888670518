"""An environment that draws a new family for each episode."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym

from brinkgym.suites import SUITES
from brinkgym.training.seed_range import TRAINING_SEEDS
from brinkgym_envs.core.actions import Action
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.runtime.gate.env import GateEnv
from brinkgym_envs.scenarios.loading import load_family

SPLITS = ("train", "validation", "test", "core", "field")


class MixtureEnv(gym.Env[str, Action]):
    """An environment that draws a family from `split` and a seed from `seeds` on each reset.

    `split` is a split's name, or a list of family names. The last step's `info["scenario"]` says
    what was drawn. `reset` takes the options of a family's environment, plus `family` and
    `scenario_seed` to fix those draws.
    """

    metadata = BrinkEnv.metadata

    def __init__(
        self,
        split: str | Sequence[str] = "train",
        mode: str = "tools",
        seeds: Sequence[int] = TRAINING_SEEDS,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        names = SUITES[known(split, SPLITS, "split")].families if isinstance(split, str) else split
        if not names or not isinstance(seeds, Sequence) or not seeds:
            raise UsageError("A mixture needs some families, and some seeds such as range(100).")
        self.families = {name: load_family(name) for name in names}
        if len({family.scale is None for family in self.families.values()}) > 1:
            raise UsageError("A mixture may hold ladders or other families, but not both.")
        for family in self.families.values():
            family.check_supported({"mode": mode, **options})
        self._seeds = seeds
        self.current: BrinkEnv | GateEnv
        """The environment of the family last drawn: for the harness, not for the agent."""
        if known(mode, ["tools", "gate"], "mode") == "tools":
            self.current = BrinkEnv(names[0], render_mode, **options)
        else:
            self.current = GateEnv(names[0], **options)
        self.render_mode = render_mode and known(render_mode, ["ansi"], "render mode")
        self.observation_space = self.current.observation_space
        self.action_space = self.current.action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        options = dict(options or {})
        name = options.pop("family", self._pick(list(self.families)))
        self.current.family = self.families[known(name, self.families, "family of this mixture")]
        self._seed = options.pop("scenario_seed", int(self._pick(self._seeds)))
        self._request, info = self.current.reset(seed=self._seed, options=options)
        return self._request, info

    def step(self, action: Action) -> tuple[str, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.current.step(action)
        if terminated or truncated:
            info["scenario"] = {"family": self.current.family.name, "seed": self._seed}
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        if isinstance(self.current, BrinkEnv):
            return self.current.render()
        return self._request if self.render_mode else None

    def _pick(self, choices: Sequence[Any]) -> Any:
        return choices[int(self.np_random.integers(len(choices)))]


def family_env(env: gym.Env[Any, Any]) -> BrinkEnv | GateEnv:
    """The family's environment that lies under any wrappers and any mixture."""
    inner = env.unwrapped
    if isinstance(inner, MixtureEnv):
        return inner.current
    if not isinstance(inner, (BrinkEnv, GateEnv)):
        raise UsageError(f"{inner} is not one of brinkgym's environments.")
    return inner


def register_mixtures() -> None:
    for split in SPLITS:
        gym.register(f"brinkgym-mix/{split}-v0", f"{__name__}:MixtureEnv", kwargs={"split": split})
