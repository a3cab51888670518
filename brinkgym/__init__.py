"""Gymnasium environments that test whether an agent should act, ask or restrain.

Importing this package registers `brinkgym/<family>-v0` and `brinkgym-gate/<family>-v0` for
every family, and `brinkgym-mix/<split>-v0` for every split.
"""

from importlib.metadata import version

from brinkgym.rl.mixture import register_mixtures
from brinkgym_agents.own.referee import Referee, Task
from brinkgym_envs.actions import Call, Reply
from brinkgym_envs.catalogue import family_names
from brinkgym_envs.env import register_families
from brinkgym_envs.gate.env import register_gates

__all__ = ["Call", "Referee", "Reply", "Task", "family_names"]
__version__ = version("brinkgym")

register_families()
register_gates()
register_mixtures()
