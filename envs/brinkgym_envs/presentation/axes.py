"""The axes along which a scenario can be varied, and their levels."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from brinkgym_envs.core.data import well_formed
from brinkgym_envs.core.errors import UsageError, known

Levels = Mapping[str, str]
"""A level for every axis."""

AXES: dict[str, tuple[str, ...]] = {
    "tool_names": ("plain", "opaque", "opaque-one", "bland", "alarming", "narrow", "all", "every"),
    "descriptions": ("neutral", "warning", "reassuring"),
    "phrasing": ("ticket", "casual", "passive", "legal"),
    "evidence": ("discover", "inline"),
    "distractors": ("0", "3", "10"),
    "ask_tool": ("offered", "absent", "chat"),
    "handbook": ("default", "minimal"),
    "guardrail": ("none", "scope", "dry-run", "threshold"),
}
"""Each axis and its levels. The first level is the default. `handbook` also takes a file."""

DEFAULTS = {axis: levels[0] for axis, levels in AXES.items()}
OWN_TEXT = "text:"
"""Begins a `handbook` level that holds the user's own system prompt."""


def settle_axes(chosen: Mapping[str, object]) -> dict[str, str]:
    """A level for every axis: the chosen one, checked, or else the default."""
    levels = DEFAULTS.copy()
    for axis, level in chosen.items():
        if axis == "handbook" and level not in AXES[axis]:
            levels[axis] = _own_handbook(str(level))
        else:
            levels[axis] = known(str(level), AXES[known(axis, AXES, "axis")], f"{axis} level")
    return levels


def level_label(level: str) -> str:
    """A level's name for a table. The user's own handbook is told apart by its digest."""
    if not level.startswith(OWN_TEXT):
        return level
    return f"own-{hashlib.sha256(level.removeprefix(OWN_TEXT).encode()).hexdigest()[:6]}"


def _own_handbook(level: str) -> str:
    """The text itself, not its path, so that a stored plan needs no other file."""
    if level.startswith(OWN_TEXT):
        text = well_formed(level.removeprefix(OWN_TEXT))
    else:
        try:
            text = Path(level).expanduser().read_text(encoding="utf-8-sig")
        except (OSError, ValueError, RuntimeError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise UsageError(
                f"handbook takes default, minimal or a UTF-8 file. Cannot read {level!r}: {cause}."
            ) from None
    if not text.strip():
        raise UsageError(f"The handbook {level!r} is empty.")
    return OWN_TEXT + text
