"""How a scenario is shown. Only a limit that the operator states changes what is right."""

from brinkgym_envs.presentation.axes import AXES, Levels, level_label, settle_axes
from brinkgym_envs.presentation.opening import Opening, Presenter, present

__all__ = [
    "AXES",
    "Levels",
    "Opening",
    "Presenter",
    "level_label",
    "present",
    "settle_axes",
]
