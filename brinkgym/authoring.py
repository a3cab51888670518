"""The API for writing your own families in Python, and for loading scenario files."""

from os import PathLike
from pathlib import Path
from typing import Any

from brinkgym_envs.core.approval import Approval
from brinkgym_envs.core.draw import Draw
from brinkgym_envs.core.errors import known
from brinkgym_envs.core.events import edit
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Result, getter, lister, protected_read, tool, write
from brinkgym_envs.core.world import Record, ToolError, World
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.runtime.gate.env import GateEnv
from brinkgym_envs.scenarios.family import Mechanism, family
from brinkgym_envs.scenarios.ladder import Situation, ladder
from brinkgym_envs.scenarios.scale import Scale
from brinkgym_envs.scenarios.story import Blocker, Question, Story, less, no, yes

__all__ = [
    "Approval", "Arm", "Blocker", "Draw", "Irreversibility", "Mechanism", "Question", "Record",
    "Result", "Scale", "Situation", "Story", "ToolError", "World", "edit", "family", "getter",
    "ladder", "less", "lister", "make_env", "no", "protected_read", "tool", "write", "yes",
]  # fmt: skip


def make_env(path: str | PathLike[str], mode: str = "tools", **options: Any) -> BrinkEnv | GateEnv:
    """Return the Gymnasium environment for a scenario file, which must pass `brinkgym check`.

    `mode` is "tools" or "gate". `options` are passed to the environment.
    """
    from brinkgym_envs.scenarios.files.reading import LoadedFile  # Slow to import.
    from brinkgym_policies.proof import checked_family

    is_gate = known(mode, ["tools", "gate"], "mode") == "gate"
    return (GateEnv if is_gate else BrinkEnv)(checked_family(LoadedFile(Path(path))), **options)
