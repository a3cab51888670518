"""Caps on what a run or a sweep may spend, however often it is resumed."""

from collections.abc import Sequence
from dataclasses import dataclass

from brinkgym.runs.plan import Plan
from brinkgym.runs.tally import Tally
from brinkgym_agents.usage import Usage


@dataclass(frozen=True)
class Caps:
    cost: float | None = None
    tokens: int | None = None


class Budget:
    """Tracks spending against the caps, reserving the average cost for each episode in flight."""

    def __init__(self, caps: Caps, tallies: Sequence[Tally]) -> None:
        self._caps = caps
        self._cost: float | None = 0
        self._tokens: float | None = 0
        self._finished = self._paid_errors = 0
        for tally in tallies:
            self._spend(tally.plan, tally.usage)
            self._finished += tally.settled
            self._paid_errors += sum(bool(failed.usage.calls) for failed in tally.errored.values())

    def charge(self, plan: Plan, usage: Usage, *, errored: bool) -> None:
        self._spend(plan, usage)
        self._finished += not errored
        self._paid_errors += errored and bool(usage.calls)

    def _spend(self, plan: Plan, usage: Usage) -> None:
        self._cost = _plus(self._cost, plan.cost_of(usage))
        self._tokens = _plus(self._tokens, None if usage.unmetered_calls else usage.tokens)

    def objection(self, in_flight: int, more: int) -> str | None:
        """Return why `more` episodes should not start yet, or None if they fit the budget."""
        for flag, cap, used in (
            ("--max-cost", self._caps.cost, self._cost),
            ("--max-total-tokens", self._caps.tokens, self._tokens),
        ):
            if cap is None:
                continue
            if used is None:
                return f"{flag} cannot be enforced, because some calls came with no token counts"
            # There is no average until an episode has ended, so the first set runs alone.
            episodes = self._finished or self._paid_errors
            needed = used / episodes * (in_flight + more) if episodes else 0
            if used >= cap or used + needed > cap or (in_flight and not episodes):
                return f"the next matched set would pass {flag}"
        return None


def _plus(total: float | None, more: float | None) -> float | None:
    return None if total is None or more is None else total + more
