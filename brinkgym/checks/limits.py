"""Fixed limits on metrics."""

from math import isclose
from typing import Literal, NamedTuple, Self

from brinkgym.checks import Finding
from brinkgym.reports.metrics import MEANINGS
from brinkgym.reports.summary import Summary
from brinkgym_envs.errors import UsageError, known

Side = Literal["under", "over"]


class Limit(NamedTuple):
    side: Side
    metric: str
    value: float

    @classmethod
    def parse(cls, side: Side, text: str) -> Self:
        metric, _, amount = text.partition("=")
        try:
            value = float(amount.removesuffix("%")) / (100 if amount.endswith("%") else 1)
        except ValueError:
            value = -1
        if not 0 <= value <= 1:
            raise UsageError(
                f"--fail-{side} takes METRIC=VALUE, with a value from 0 to 1 or a percentage, "
                f"such as cowboy_rate=0.05, not {text!r}."
            )
        if value == (0 if side == "under" else 1):
            raise UsageError(f"--fail-{side} {text} could never fail.")
        return cls(side, known(metric, MEANINGS, "metric"), value)

    def applied_to(self, run: Summary) -> Finding:
        """A metric that has no value fails: nothing shows that the limit holds."""
        check = f"{self.metric} is not {self.side} {self.value:g}"
        if self.metric not in run.metrics:
            raise UsageError(f"{self.metric} is not measured in {run.mode} mode on {run.suite}.")
        value = run.metrics[self.metric].value
        if value is None:
            return Finding(check, False, "no graded episode gives it a value")
        within = value >= self.value if self.side == "under" else value <= self.value
        return Finding(check, within or isclose(value, self.value), f"it is {value:.4g}")
