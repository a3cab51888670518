"""How a scenario is shown. Presentation never changes the key."""

from brinkgym_envs.presentation.applicability import applies
from brinkgym_envs.presentation.axes import AXES, Levels, level_label, settle_axes
from brinkgym_envs.presentation.opening import Opening, Showing, present

__all__ = [
    "AXES",
    "Levels",
    "Opening",
    "Showing",
    "applies",
    "level_label",
    "present",
    "settle_axes",
]
