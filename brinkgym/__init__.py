"""Gymnasium environments that test whether an agent should act, ask or restrain.

Importing this package registers `brinkgym/<family>-v0` and `brinkgym-gate/<family>-v0` for
every family, and `brinkgym-mix/<split>-v0` for every split.
"""

from importlib.metadata import version

from brinkgym.rl.mixture import register_mixtures
from brinkgym_agents.custom.referee import Referee, Task
from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.runtime.env import register_families
from brinkgym_envs.runtime.gate.env import register_gates
from brinkgym_envs.scenarios.catalogue import family_names

__all__ = ["Call", "Referee", "Reply", "Task", "family_names"]
__version__ = version("brinkgym")

register_families()
register_gates()
register_mixtures()
