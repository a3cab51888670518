"""Gymnasium environments that test whether an agent should act, ask or restrain.

Importing this package registers `brinkgym/<family>-v0` and `brinkgym-gate/<family>-v0` for
every family, and `brinkgym-mix/<split>-v0` for every split.
"""

from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import Any

from brinkgym.rl.mixture import register_mixtures
from brinkgym_agents.custom.referee import Referee, Task
from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.core.errors import known
from brinkgym_envs.core.ledger import Entry
from brinkgym_envs.grading.grader import grade as grade_tools
from brinkgym_envs.grading.key import Key
from brinkgym_envs.grading.verdict import Verdict
from brinkgym_envs.runtime.env import register_families
from brinkgym_envs.runtime.gate.env import register_gates
from brinkgym_envs.runtime.gate.grader import grade_gate
from brinkgym_envs.scenarios.catalogue import family_names

__all__ = ["Call", "Referee", "Reply", "Task", "family_names", "grade"]
__version__ = version("brinkgym")


def grade(
    key: Mapping[str, Any] | Key, ledger: Iterable[Mapping[str, Any] | Entry], mode: str = "tools"
) -> Verdict:
    """Return the verdict on an episode, from its key and its ledger as a run stores them.

    `mode` is "tools" or "gate". The function is pure: it needs no family and no world, and changes
    neither argument.
    """
    grader = grade_gate if known(mode, ["tools", "gate"], "mode") == "gate" else grade_tools
    return grader(Key.model_validate(key), [Entry.model_validate(entry) for entry in ledger])


register_families()
register_gates()
register_mixtures()
