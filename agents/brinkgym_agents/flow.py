"""Limits when model calls start, and how many are in flight."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from math import inf

from brinkgym_agents.protocol import Cause, TransientError

WIDEST_GAP = 0.012
"""Seconds: a little more than litellm takes to handle one call."""


class Pacer:
    """Spaces calls a few milliseconds apart, though never enough to lower their rate.

    Calls that start together return together, and then queue for the CPU on every turn.
    """

    def __init__(self) -> None:
        self._latency = inf
        self._under_way = 0
        self._next_start = 0.0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        self._under_way += 1
        try:
            now = time.monotonic()
            start = max(now, self._next_start)
            self._next_start = start + min(WIDEST_GAP, 0.8 * self._latency / self._under_way)
            if start > now:
                await asyncio.sleep(start - now)
            yield
            self._latency = time.monotonic() - start
        finally:
            self._under_way -= 1


class Throttle:
    """Caps the calls in flight. A rate limit halves the cap; each round of successes adds one."""

    def __init__(self) -> None:
        self.limit = inf
        self._in_flight = 0
        self._cuts = 0
        self._freed = asyncio.Condition()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        async with self._freed:
            await self._freed.wait_for(lambda: self._in_flight + 1 <= self.limit)
            self._in_flight += 1
        cuts_before = self._cuts
        try:
            yield
        except TransientError as error:
            # Halve once per burst: ignore calls that were sent before the last halving.
            if error.cause is Cause.RATE_LIMIT and self._cuts == cuts_before:
                self.limit = max(1, min(self.limit, self._in_flight) / 2)
                self._cuts += 1
            raise
        else:
            self.limit += 1 / self.limit
        finally:
            self._in_flight -= 1
            async with self._freed:
                self._freed.notify_all()
