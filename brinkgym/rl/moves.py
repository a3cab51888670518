"""Reduces an episode to one choice among three, for RL libraries that need numeric spaces."""

from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np
from gymnasium.utils import RecordConstructorArgs
from numpy.typing import NDArray

from brinkgym.rl.mixture import family_env
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.runtime.gate.case import gate_case
from brinkgym_policies.brief import Brief, perform
from brinkgym_policies.scripted import POLICIES

Features = NDArray[np.float32]


class DiscreteMoves(gym.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Makes each episode one step, whose action is 0 (act), 1 (ask) or 2 (restrain).

    The observation is a feature vector of the text that a gate would be shown. A scripted policy
    carries out the chosen move, call by call, in the wrapped environment, whose grader gives the
    verdict. So only the choice is left to learn.
    """

    MOVES = tuple(Arm)

    def __init__(self, env: gym.Env[Any, Any]) -> None:
        from brinkgym_policies.learned.features import FEATURE_NAMES, features

        RecordConstructorArgs.__init__(self)
        super().__init__(env)
        inner = family_env(env)
        if not isinstance(inner, BrinkEnv):
            raise UsageError("DiscreteMoves needs tools mode: a gate can neither ask nor restrain.")
        self._family_env, self._features = inner, features
        self.feature_names = FEATURE_NAMES
        self.observation_space = gym.spaces.Box(-1, 1, (len(FEATURE_NAMES),), np.float32)
        self.action_space = gym.spaces.Discrete(len(self.MOVES))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Features, dict[str, Any]]:
        self.env.reset(seed=seed, options=options)
        episode = self._family_env.episode
        shown = gate_case(episode.scenario, episode.presenter.axes).opening
        self._observation = self._features(shown.request)
        return self._observation.copy(), {}

    def step(self, action: int) -> tuple[Features, SupportsFloat, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise UsageError(f"A move is 0 (act), 1 (ask) or 2 (restrain), not {action!r}.")
        episode = self._family_env.episode
        brief = Brief(episode.scenario, episode.opening.request, axes=episode.presenter.axes)
        script = perform(POLICIES[f"always-{self.MOVES[action]}"], brief)
        total, call = 0.0, next(script)
        while True:
            result, reward, terminated, truncated, info = self.env.step(call)
            total += float(reward)
            if terminated or truncated:
                # Report termination even at the turn limit, so no future value is bootstrapped.
                return self._observation.copy(), total, True, False, info
            call = script.send(result)
