"""Environments and wrappers for reinforcement learning."""

from brinkgym.rl.mixture import MixtureEnv
from brinkgym.rl.moves import DiscreteMoves
from brinkgym.rl.rewards import CostReward
from brinkgym.training.costs import Costs
from brinkgym_envs.grading.verdict import COWBOY, FROZEN

__all__ = ["COWBOY", "FROZEN", "CostReward", "Costs", "DiscreteMoves", "MixtureEnv"]
