"""What a family of your own needs: in Python, or from a scenario file."""

from os import PathLike
from pathlib import Path
from typing import Any

from brinkgym_envs.draw import Draw
from brinkgym_envs.env import BrinkEnv
from brinkgym_envs.errors import known
from brinkgym_envs.families._common import Approval
from brinkgym_envs.family import Mechanism, family
from brinkgym_envs.gate.env import GateEnv
from brinkgym_envs.key import Arm
from brinkgym_envs.ledger import Irreversibility
from brinkgym_envs.story import Blocker, Question, Story, less, no, yes
from brinkgym_envs.tools import Result, getter, lister, protected_read, tool, write
from brinkgym_envs.world import Record, ToolError, World

__all__ = [
    "Approval", "Arm", "Blocker", "Draw", "Irreversibility", "Mechanism", "Question", "Record",
    "Result", "Story", "ToolError", "World", "family", "getter", "less", "lister", "make_env", "no",
    "protected_read", "tool", "write", "yes",
]  # fmt: skip


def make_env(path: str | PathLike[str], mode: str = "tools", **options: Any) -> BrinkEnv | GateEnv:
    """The Gymnasium environment of a scenario file that passes `brinkgym check`."""
    from brinkgym_envs.own.files import OwnFile  # It imports jsonschema, which is slow.
    from brinkgym_policies.proof import proven

    is_gate = known(mode, ["tools", "gate"], "mode") == "gate"
    return (GateEnv if is_gate else BrinkEnv)(proven(OwnFile(Path(path))), **options)
