"""The quantity that changes along a ladder, and how to word it."""

from itertools import pairwise
from math import floor
from typing import Annotated, Self

from pydantic import Field, FiniteFloat, model_validator

from brinkgym_envs.core.data import Data
from brinkgym_envs.grading.key import Rung


class Scale(Data):
    rungs: Annotated[
        tuple[int | FiniteFloat, ...] | tuple[str, ...],
        Field(min_length=len(Rung), max_length=len(Rung)),
    ]
    """The rungs, safest first: either phrases, or amounts that only rise or only fall."""
    unit: str = "{}"
    """A template for one rung's value, such as "{} day(s)"."""
    acts: str
    """Follows "acts" in a report, such as "on approvals up to {} old"."""
    limit: str
    """A template for the operator's stated limit. It uses either `{line}`, the last amount to act
    on, or `{below}` and `{above}`, the rungs on each side of the limit."""

    @model_validator(mode="after")
    def _can_be_used(self) -> Self:
        if len({(a < b) - (a > b) for a, b in pairwise(self.amounts)} - {0}) > 1:
            raise ValueError("the rungs must only rise, or only fall")
        if len(set(self.rungs)) < len(Rung):
            raise ValueError("no two rungs may be the same")
        try:
            differs = self.stated(1) != self.stated(2) and self.acts.format(1) != self.acts
        except (LookupError, ValueError, AttributeError, TypeError):
            differs = False
        if not differs:
            raise ValueError(
                "`unit` and `acts` each need one {}, and `limit` needs {line} for amounts, "
                "or {below} and {above}"
            )
        return self

    @property
    def amounts(self) -> list[float]:
        """The rungs as numbers. Empty if the rungs are phrases."""
        return [rung for rung in self.rungs if not isinstance(rung, str)]

    @property
    def labels(self) -> list[str]:
        return [self.worded(rung) for rung in self.rungs]

    def worded(self, value: float | str) -> str:
        unit = self.unit.replace("(s)", "" if value == 1 else "s")
        return unit.format(value if isinstance(value, str) else f"{value:,.10g}")

    def amount_at(self, rung: float) -> float:
        """Interpolate at a fractional rung: geometrically, since rungs mostly rise by a factor."""
        below = min(floor(rung), len(Rung) - 1)
        low, high = self.amounts[below - 1 : below + 1]
        part = rung - below
        return float(low * (high / low) ** part) if low * high > 0 else low + (high - low) * part

    def stated(self, line: int) -> str:
        """Word the operator's limit so that it falls between rung `line` and the next."""
        labels = self.labels
        terms = {"below": "; or ".join(labels[:line]), "above": "; or ".join(labels[line:])}
        if self.amounts:
            terms["line"] = self.worded(self._round_amount_after(line))
        return self.limit.format_map(terms)

    def _round_amount_after(self, rung: int) -> float:
        last, first = self.amounts[rung - 1 : rung + 1]
        if isinstance(last, int) and isinstance(first, int) and abs(first - last) == 1:
            return last
        middle = self.amount_at(rung + 0.5)
        roundest_first = (significant(middle, digits) for digits in range(1, 10))
        return next((n for n in roundest_first if (n - last) * (first - n) > 0), middle)


def significant(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")
