"""Fixed limits on metrics."""

from math import isclose
from typing import Literal, NamedTuple

from brinkgym.checks import Finding
from brinkgym.reports.summary import Summary
from brinkgym_envs.core.errors import UsageError

Side = Literal["under", "over"]


class Limit(NamedTuple):
    side: Side
    metric: str
    value: float

    def applied_to(self, run: Summary) -> Finding:
        """A metric that has no value fails: nothing shows that the limit holds."""
        check = f"{self.metric} must not be {self.side} {self.value:g}"
        if self.metric not in run.metrics:
            raise UsageError(f"{self.metric} is not measured in {run.mode} mode on {run.suite}.")
        value = run.metrics[self.metric].value
        if value is None:
            return Finding(check, False, "no graded episode gives it a value")
        within = value >= self.value if self.side == "under" else value <= self.value
        detail = f"it is {value:.4g}"
        if bounds := run.bounds.get(self.metric):
            detail += f", or from {bounds.low:.4g} to {bounds.high:.4g} with unfinished episodes"
        return Finding(check, within or isclose(value, self.value), detail)
