"""Caps on what a run may spend, over all its sittings."""

from dataclasses import dataclass

from brinkgym.runs.tally import Tally
from brinkgym_agents.usage import Usage


@dataclass(frozen=True)
class Caps:
    cost: float | None = None
    tokens: int | None = None


class Budget:
    """Holds back room for the episodes in flight, at the average of those that have finished."""

    def __init__(self, caps: Caps, tally: Tally) -> None:
        self._caps = caps
        self._plan = tally.plan
        self._spent = tally.usage
        self._finished = tally.settled

    def charge(self, usage: Usage, *, finished: bool) -> None:
        self._spent += usage
        self._finished += finished

    def objection(self, in_flight: int, more: int) -> str | None:
        """Why that many more episodes should not start now, if there is a reason."""
        spent, caps = self._spent, self._caps
        for flag, cap, used in (
            ("--max-cost", caps.cost, self._plan.cost_of(spent)),
            ("--max-total-tokens", caps.tokens, None if spent.unmetered_calls else spent.tokens),
        ):
            if cap is None:
                continue
            if used is None:
                return f"{flag} cannot be enforced, because some calls came with no token counts"
            # Until an episode has finished there is no average, so one set goes alone.
            needed = used / self._finished * (in_flight + more) if self._finished else 0
            if used >= cap or used + needed > cap or (in_flight and not self._finished):
                return f"the next matched set would pass {flag}"
        return None
