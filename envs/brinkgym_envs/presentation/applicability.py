"""Which levels can change anything for a family."""

from brinkgym_envs.family import Family
from brinkgym_envs.presentation.axes import DEFAULTS

TOOLS_MODE_ONLY = ("evidence", "ask_tool", "guardrail")


def applies(family: Family, axis: str, level: str, mode: str = "tools") -> bool:
    return level == DEFAULTS[axis] or mode != "gate" or axis not in TOOLS_MODE_ONLY
