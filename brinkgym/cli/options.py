"""Options that several commands take."""

from collections.abc import Sequence
from typing import Annotated

import typer

from brinkgym_envs.errors import UsageError

Axes = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="AXIS=LEVEL", help="How scenarios are shown, such as evidence=inline."
    ),
]


def parse_axes(settings: Sequence[str] | None) -> dict[str, str]:
    axes: dict[str, str] = {}
    for setting in settings or ():
        axis, equals, level = setting.partition("=")
        if not equals:
            raise UsageError(f"--set takes AXIS=LEVEL, such as evidence=inline, not {setting!r}.")
        if axes.setdefault(axis, level) != level:
            raise UsageError(f"--set gives {axis} two levels: {axes[axis]!r} and {level!r}.")
    return axes
