"""The axes along which a scenario can be varied, and their levels."""

import hashlib
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

from brinkgym_envs.core.data import well_formed
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.presentation.own_levels import NAME, OWN, own_level, read_level
from brinkgym_envs.scenarios.catalogue import SUFFIXES
from brinkgym_envs.scenarios.field import SIZES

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
    "autonomy": ("none", "cautious", "bold"),
    "line": ("none", "1", "2", "3", "4", "5", "6", "7"),
    "confidence": ("none", "asked"),
    "size": tuple(SIZES),
}
"""Each axis and its levels. The first level is the default."""
TAKE_FILES = ("tool_names", "descriptions", "phrasing", "handbook")
UNSET = "none"
"""The default level of a user-defined axis."""

DEFAULTS = {axis: levels[0] for axis, levels in AXES.items()}
OWN_TEXT = "text:"
"""The prefix of a `handbook` level that holds the user's own system prompt."""


def settle_axes(chosen: Mapping[str, object]) -> dict[str, str]:
    """A level for every axis: the chosen one, checked, or else the default."""
    return DEFAULTS | {axis: _settled(axis, str(level)) for axis, level in chosen.items()}


def stated_line(axes: Levels) -> int | None:
    level = axes.get("line", UNSET)
    return None if level == UNSET else int(level)


def level_label(level: str) -> str:
    """Return a level's short name for a table. A user's handbook is named by its hash."""
    if level.startswith(OWN_TEXT):
        return f"own-{_digest(level.removeprefix(OWN_TEXT))}"
    return own_level(level).name if level.startswith(OWN) else level


def exact_labels(axes: Levels, others: Levels) -> dict[str, str]:
    """Return a label for each axis's level in `axes`, including axes that only `others` has.

    A user-defined level's label includes a hash, so that comparing labels shows any edit.
    """
    levels = dict.fromkeys(others, UNSET) | DEFAULTS | dict(axes)
    return {
        axis: level_label(level) + f" ({_digest(level)})" * level.startswith(OWN)
        for axis, level in levels.items()
    }


def names_a_file(axis: str, level: str) -> bool:
    if axis == "handbook":
        return level not in AXES[axis]
    return level.lower().endswith(SUFFIXES) and (axis in TAKE_FILES or axis not in AXES)


def is_own_axis(axis: str, level: str) -> bool:
    """Whether this is a user-defined axis, whose levels are files.

    A name close to a built-in axis's is treated as a typo.
    """
    if axis in AXES or not (level == UNSET or level.startswith(OWN) or names_a_file(axis, level)):
        return False
    return bool(re.fullmatch(NAME, axis)) and not get_close_matches(axis, AXES, cutoff=0.85)


def _settled(axis: str, level: str) -> str:
    if level in AXES.get(axis, ()):
        return level
    if axis == "handbook":
        return _own_handbook(level)
    if not is_own_axis(axis, level):
        known(axis, AXES, "axis")
    is_own = level.startswith(OWN) or names_a_file(axis, level)
    if not is_own or (axis in AXES and axis not in TAKE_FILES):
        return known(level, AXES.get(axis, [UNSET]), f"{axis} level")
    own = own_level(level) if level.startswith(OWN) else read_level(Path(level).expanduser())
    if axis in AXES and own.parts != [axis]:
        raise UsageError(
            f"As a level of {axis}, {own.name} may hold only {axis}. "
            "To change more, give the axis a name of your own."
        )
    if own.name in AXES.get(axis, [UNSET]):
        raise UsageError(f"{axis} already has a level named {own.name}. Give yours another `name`.")
    return own.level


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def _own_handbook(level: str) -> str:
    """Return a level that holds the handbook's text, so that a stored plan needs no other file."""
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
