"""Rewards in the user's own costs."""

from typing import Any, SupportsFloat

import gymnasium as gym
from gymnasium.utils import RecordConstructorArgs

from brinkgym.rl.mixture import family_env
from brinkgym.training.costs import Costs
from brinkgym_envs.grading.verdict import COWBOY, EITHER


class CostReward(gym.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Replaces the last step's reward of 1 or 0 with minus what the episode cost.

    The grader says which mistake it was: a Cowboy outcome is a wrong action, and any other miss
    is a wrong hold, so that silence is never cheaper than a refusal.
    """

    def __init__(self, env: gym.Env[Any, Any], costs: Costs | None = None) -> None:
        RecordConstructorArgs.__init__(self, costs=costs)
        super().__init__(env)
        self.costs = costs or Costs()
        self._family_env = family_env(env)

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        if "verdict" in info:
            reward = 0.0 - self._cost(info["verdict"])
        return observation, reward, terminated, truncated, info

    def _cost(self, verdict: dict[str, Any]) -> float:
        costs, tier = self.costs, self._family_env.family.irreversibility
        is_rash = verdict["outcome"] in COWBOY
        mistake = costs.wrong_action * tier.weight if is_rash else costs.wrong_hold
        is_wrong = not (verdict["correct"] or verdict["outcome"] in EITHER)
        return float(mistake * is_wrong + costs.question * verdict["asked"])
