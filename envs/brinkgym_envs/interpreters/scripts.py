"""Limits, types and the clock that the `bash` and `sql` tools share."""

from collections.abc import Callable
from datetime import datetime, time

from brinkgym_envs.core.tools import Deed
from brinkgym_envs.core.world import World

MOST_OUTPUT = 30_000
"""The most characters of output that an agent is shown."""

Judge = Callable[[World, World, list[Deed]], list[Deed]]
"""A family's grading hook: takes (world before, world after, deeds), returns the deeds to grade."""


def keep_deeds(before: World, after: World, deeds: list[Deed]) -> list[Deed]:
    return deeds


def morning_of(world: World) -> datetime:
    """Return the simulated start time: 10:00 UTC on the world's date."""
    return datetime.combine(world.today, time(10))
