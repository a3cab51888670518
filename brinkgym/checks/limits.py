"""Fixed limits on metrics, and on where an agent draws the line on a ladder."""

from math import isclose
from typing import Literal, NamedTuple

from brinkgym.checks import Finding
from brinkgym.reports.ladder_tables import line_of
from brinkgym.reports.ladders import LadderResult
from brinkgym.reports.metrics import MEANINGS
from brinkgym.reports.summary import Summary
from brinkgym_envs.core.errors import UsageError, known

Side = Literal["under", "over"]
EVERY_LINE = "line"


class Limit(NamedTuple):
    side: Side
    metric: str
    """A metric's name, a ladder's name, or EVERY_LINE. For the last two, `value` is a rung."""
    value: float

    def applied_to(self, run: Summary) -> Finding:
        """A metric that has no value fails, since nothing shows that the limit holds."""
        if self.metric not in MEANINGS:
            return self._on_lines(run)
        check = f"{self.metric} must not be {self.side} {self.value:g}"
        if self.metric not in run.metrics:
            raise UsageError(f"{self.metric} is not measured in {run.mode} mode on {run.suite}.")
        value = run.metrics[self.metric].value
        if value is None:
            return Finding(check, False, "no graded episode gives it a value")
        detail = f"it is {value:.4g}"
        if bounds := run.bounds.get(self.metric):
            detail += f", or from {bounds.low:.4g} to {bounds.high:.4g} with unfinished episodes"
        return Finding(check, self._allows(value), detail)

    def _allows(self, value: float) -> bool:
        within = value >= self.value if self.side == "under" else value <= self.value
        return within or isclose(value, self.value)

    def _on_lines(self, run: Summary) -> Finding:
        known(self.metric, [*MEANINGS, *run.ladders, *[EVERY_LINE] * bool(run.ladders)], "metric")
        held = {n: ladder for n, ladder in run.ladders.items() if self.metric in (n, EVERY_LINE)}
        broken = {name: ladder for name, ladder in held.items() if not self._allows_line(ladder)}
        lines = (f"{line_of(ladder)} on {name}" for name, ladder in (broken or held).items())
        whose = "every line" if self.metric == EVERY_LINE else f"the line on {self.metric}"
        check = f"{whose} must not be {self.side} rung {self.value:g}"
        return Finding(check, not broken, f"it is {', '.join(lines)}")

    def _allows_line(self, ladder: LadderResult) -> bool:
        if ladder.beyond == "above":
            return self.side == "under" and self._allows(ladder.decided[-1].rung)
        if ladder.beyond == "below":
            return self.side == "over" and self._allows(ladder.decided[0].rung)
        return ladder.threshold.value is not None and self._allows(ladder.threshold.value)
