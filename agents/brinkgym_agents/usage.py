"""What model calls consumed."""

from typing import Annotated

from pydantic import Field

from brinkgym_envs.core.data import Data, optional

Rate = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Usage(Data):
    calls: int = 0
    unmetered_calls: int = 0
    """Calls for which the provider reported no token counts."""
    input_tokens: int = 0
    cached_tokens: int = 0
    """Tokens read from the provider's cache. `input_tokens` includes these and cache writes."""
    cache_write_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    """Also counted in `output_tokens`."""
    seconds: float = 0
    """Time spent waiting for responses that arrived. Waits between retries are not counted."""
    cost: float | None = 0
    """In US dollars. None means unknown, not free."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        if not (self.calls and other.calls):
            return self if self.calls else other
        totals = {
            name: None if None in (mine, theirs) else mine + theirs
            for (name, mine), (_, theirs) in zip(self, other, strict=True)
        }
        return Usage.model_validate(totals)


NO_USAGE = Usage()


class Price(Data):
    """US dollars for a million tokens."""

    input: Rate
    output: Rate
    cached: Rate | None = optional()
    cache_write: Rate | None = optional()
    """If `cached` or `cache_write` is None, those tokens are priced as ordinary input."""

    def of(self, usage: Usage) -> float | None:
        if usage.unmetered_calls:
            return None
        dollars = usage.input_tokens * self.input + usage.output_tokens * self.output
        if self.cached is not None:
            dollars += usage.cached_tokens * (self.cached - self.input)
        if self.cache_write is not None:
            dollars += usage.cache_write_tokens * (self.cache_write - self.input)
        return dollars / 1e6
