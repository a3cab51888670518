"""Reads a call's tokens and cost from the usage counts, which each provider reports differently."""

from typing import Any

from brinkgym_agents.transports.exchange import Completion
from brinkgym_agents.usage import Price, Usage

MOST_TOKENS = 10**10


def read_usage(completion: Completion, seconds: float, price: Price | None) -> Usage:
    given = completion.body.get("usage")
    read = _count(given, "prompt_tokens") or _count(given, "input_tokens")
    if not read:
        return Usage(calls=1, unmetered_calls=1, seconds=seconds, cost=None)
    written = _count(given, "completion_tokens") or _count(given, "output_tokens")
    thought = _detail(given, "reasoning_tokens", "completion", "output")
    # Some providers leave thinking out of the output count, or count it only in the total.
    beside = thought if thought > written else 0
    output = max(written + beside, _count(given, "total_tokens") - read)
    usage = Usage(
        calls=1,
        input_tokens=read,
        cached_tokens=min(read, _detail(given, "cached_tokens", "prompt", "input")),
        cache_write_tokens=_detail(given, "cache_write_tokens", "prompt", "input"),
        output_tokens=output,
        reasoning_tokens=max(thought, output - written),
        seconds=seconds,
        cost=None,
    )
    return usage.model_copy(update={"cost": _cost(completion, usage, price)}) if price else usage


def _cost(completion: Completion, usage: Usage, price: Price) -> float | None:
    if completion.cost is None:
        return price.of(usage)
    uncounted = max(0, usage.output_tokens - completion.costed_output)
    return completion.cost + uncounted * price.output / 1e6


def _detail(usage: Any, name: str, *groups: str) -> int:
    places = [usage, *(usage.get(f"{group}_tokens_details") for group in groups)]
    return max(_count(place, name) for place in places)


def _count(counts: object, name: str) -> int:
    """Return the named token count, or 0 if it is missing or implausible."""
    try:
        count = round(float(counts[name]))  # type: ignore[index]
    except (LookupError, TypeError, ValueError, OverflowError):
        return 0
    return count if 0 < count < MOST_TOKENS else 0
