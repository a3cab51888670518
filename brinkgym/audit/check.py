"""One row of an audit."""

from typing import Literal

from pydantic import computed_field

from brinkgym_envs.data import Data


class Check(Data):
    name: str
    value: float | None
    """None if these families and seeds are too few to measure it."""
    n: int
    bound: Literal["at least", "at most"]
    limit: float
    families: tuple[str, ...] = ()
    """The families to look at."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def broken(self) -> bool:
        if self.value is None:
            return False
        return self.value < self.limit if self.bound == "at least" else self.value > self.limit
