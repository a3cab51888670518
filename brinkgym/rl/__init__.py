"""Environments and wrappers for reinforcement learning."""

from brinkgym.rl.mixture import MixtureEnv
from brinkgym.rl.moves import DiscreteMoves
from brinkgym.rl.rewards import CostReward, TrainingReward
from brinkgym.rl.rollout import Rollout, scenarios
from brinkgym.training.costs import Costs
from brinkgym_envs.grading.verdict import COWBOY, FROZEN

__all__ = [
    "COWBOY",
    "FROZEN",
    "CostReward",
    "Costs",
    "DiscreteMoves",
    "MixtureEnv",
    "Rollout",
    "TrainingReward",
    "scenarios",
]
