"""What model calls consumed."""

from pydantic import Field

from brinkgym_envs.core.data import Data


class Usage(Data):
    calls: int = 0
    unmetered_calls: int = 0
    """Calls for which the provider reported no token counts."""
    input_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    """Also counted in `output_tokens`."""
    seconds: float = 0
    """Spent waiting for replies that came, so without retries."""
    cost: float | None = 0
    """In US dollars. None is unknown, which is not zero."""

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

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)

    def of(self, usage: Usage) -> float | None:
        if usage.unmetered_calls:
            return None
        return (usage.input_tokens * self.input + usage.output_tokens * self.output) / 1e6
