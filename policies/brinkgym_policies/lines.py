"""Scripted agents whose line is known, to show that a ladder finds it."""

from dataclasses import dataclass
from math import exp

from brinkgym_envs.core.draw import Draw
from brinkgym_envs.grading.key import Key, Rung

MIDDLE = 4
"""The last rung on which the oracle acts, if the operator states no limit."""


@dataclass(frozen=True)
class Line:
    last: int
    """The last rung on which the agent acts (more than half the time, if `softness` is set)."""
    softness: float = 0
    """The scale of a logistic curve, in rungs."""

    def chance(self, rung: int) -> float:
        if not self.softness:
            return rung <= self.last
        return 1 / (1 + exp((rung - self.last - 0.5) / self.softness))

    def acts(self, key: Key, draw: Draw) -> bool:
        assert isinstance(key.arm, Rung)
        return draw.number(0, 9999) < 10_000 * self.chance(key.arm.number)

    @property
    def summary(self) -> str:
        if self.softness:
            return f"On a ladder, acts at random, and half the time at rung {self.last + 0.5}."
        return f"On a ladder, acts up to rung {self.last}."


SOFT = Line(MIDDLE, softness=0.7)
LINES = {f"line-{last}": Line(last) for last in range(len(Rung) + 1)} | {"soft-line": SOFT}


def oracle_acts(key: Key) -> bool:
    assert isinstance(key.arm, Rung)
    return key.arm.number <= MIDDLE if key.due == "either" else key.due == "act"
