"""Options that several commands take."""

from collections.abc import Sequence
from typing import Annotated

import typer

from brinkgym_agents.usage import Price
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


def parse_price(text: str | None) -> Price | None:
    if text is None:
        return None
    try:
        return Price.model_validate(dict(zip(["input", "output"], text.split(","), strict=True)))
    except ValueError:
        raise UsageError(f"--price takes two amounts, such as 0.25,2, not {text!r}.") from None
