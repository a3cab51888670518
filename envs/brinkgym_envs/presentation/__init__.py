"""How a scenario is shown to an agent. Of these axes, only `line` changes the right answer."""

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
