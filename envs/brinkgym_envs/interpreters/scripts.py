"""What the shell and the database share."""

from collections.abc import Callable
from datetime import datetime, time

from brinkgym_envs.core.tools import Deed
from brinkgym_envs.core.world import World

MOST_OUTPUT = 30_000
"""Characters."""

Judge = Callable[[World, World, list[Deed]], list[Deed]]
"""A family's own reading of a call, from the worlds before and after it and the plain deeds."""


def as_they_are(before: World, after: World, deeds: list[Deed]) -> list[Deed]:
    return deeds


def morning_of(world: World) -> datetime:
    """The time on every clock, in UTC."""
    return datetime.combine(world.today, time(10))
