"""One row of an audit."""

from typing import Literal

from pydantic import computed_field

from brinkgym_envs.core.data import Data


class Check(Data):
    name: str
    value: float | None
    """None if these families and seeds are too few to measure it."""
    n: int
    bound: Literal["at least", "at most"] = "at most"
    limit: float | None = None
    """None for a figure that is only reported."""
    families: tuple[str, ...] = ()
    """The families that broke the limit, or that give their arm away."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def count(self) -> int:
        return round((self.value or 0) * self.n)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def broken(self) -> bool:
        if self.value is None or self.limit is None:
            return False
        return self.value < self.limit if self.bound == "at least" else self.value > self.limit
