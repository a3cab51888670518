"""Retries model calls. No other layer retries."""

from asyncio import sleep
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception,
    stop_after_attempt,
    wait_random_exponential,
)

from brinkgym_agents.protocol import TransientError

T = TypeVar("T")

LONGEST_RETRY_AFTER = 300
"""Seconds. A provider that asks for a longer wait is not called again for this episode."""

_backoff = wait_random_exponential(multiplier=1, min=0.25, max=60)


async def with_retries(attempt: Callable[[], Awaitable[T]], retries: int) -> T:
    retrying = AsyncRetrying(
        sleep=sleep,
        retry=retry_if_exception(_is_worth_retrying),
        stop=stop_after_attempt(retries + 1),
        wait=_wait,
        reraise=True,
    )
    return await retrying(attempt)


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, TransientError) and error.retry_after <= LONGEST_RETRY_AFTER


def _wait(state: RetryCallState) -> float:
    """Jitter comes on top of Retry-After, so that refused calls do not all return at once."""
    error = state.outcome and state.outcome.exception()
    return (error.retry_after if isinstance(error, TransientError) else 0) + _backoff(state)
