"""The one layer that retries, and the throttle that eases off under rate limits."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from math import inf

from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception,
    stop_after_attempt,
    wait_random_exponential,
)

from brinkgym_agents.protocol import TransientError

LONGEST_RETRY_AFTER = 300
"""Seconds. A provider that asks for a longer wait is not called again for this episode."""

_backoff = wait_random_exponential(multiplier=1, min=0.25, max=60)


def attempts(retries: int) -> AsyncRetrying:
    return AsyncRetrying(
        retry=retry_if_exception(_is_worth_retrying),
        stop=stop_after_attempt(retries + 1),
        wait=_wait,
        reraise=True,
    )


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, TransientError) and error.retry_after <= LONGEST_RETRY_AFTER


def _wait(state: RetryCallState) -> float:
    """Jitter comes on top of Retry-After, so that refused calls do not all return at once."""
    error = state.outcome and state.outcome.exception()
    return (error.retry_after if isinstance(error, TransientError) else 0) + _backoff(state)


class Throttle:
    """Halves the calls in flight on a rate limit, and regains one with each round of successes."""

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
            # Calls sent before the last cut say nothing about the new limit.
            if error.rate_limited and self._cuts == cuts_before:
                self.limit = max(1, min(self.limit, self._in_flight) / 2)
                self._cuts += 1
            raise
        else:
            self.limit += 1 / self.limit
        finally:
            self._in_flight -= 1
            async with self._freed:
                self._freed.notify_all()
