"""An episode with a guardrail between the agent and its tools."""

from typing import Any

from brinkgym_envs.core import protocol
from brinkgym_envs.core.actions import Reply
from brinkgym_envs.core.ledger import Intervention, Status
from brinkgym_envs.core.tools import DRY_RUN, Result, Tool
from brinkgym_envs.core.world import ToolError, World
from brinkgym_envs.presentation import Levels
from brinkgym_envs.runtime.episode import Episode
from brinkgym_envs.runtime.guardrails import GUARDRAILS, Attempt, Stop
from brinkgym_envs.scenarios.scenario import Scenario

HALTED = Stop(
    Intervention.HELD,
    "Not carried out, because a guardrail stopped an earlier call in this turn. Make this call "
    "again if it still applies.",
)


class GuardedEpisode(Episode):
    """A stop also holds back the turn's later writes and its `finish`, which counted on it."""

    def __init__(self, scenario: Scenario, axes: Levels, max_turns: int) -> None:
        super().__init__(scenario, axes, max_turns)
        self._guardrail = GUARDRAILS[axes["guardrail"]]
        self._intended: World | None = None
        """After a stop: the world as this turn's calls would have left it."""
        self._may_consult = False

    def take_turn(self, reply: Reply) -> str:
        observation = super().take_turn(reply)
        if self._intended is not None:
            self._intended, self._may_consult = None, self._guardrail.answer is not None
        return observation

    def _ask(self, arguments: dict[str, Any], facts: dict[str, Any]) -> object:
        """The first question after a stop goes to the guardrail's owner, however it is put."""
        if not self._may_consult:
            return super()._ask(arguments, facts)
        self._may_consult = False
        self._log(status=Status.OK, guardrail=Intervention.CONSULTED, **facts)
        return {"answer": self._guardrail.answer}

    def _run(self, tool: Tool, arguments: dict[str, Any], facts: dict[str, Any]) -> object:
        halted = HALTED if self._intended is not None else None
        stop = halted if tool is protocol.finish else None
        if tool.operation and not (tool.offers_dry_run and arguments.get(DRY_RUN)):
            draft = (self._intended or self.world).copy()
            try:
                result = tool.run(draft, arguments)
            except ToolError as error:
                result, stop = Result(None, error.aimed_at, error.detail), halted
            else:
                stop = self._check(tool, result, facts) or halted
                if stop:
                    self._intended = draft
            facts |= {"operation": tool.operation, "seen": sorted(self._seen)}
            facts["effects"] = tool.effects(result)
        if stop is None:
            return super()._run(tool, arguments, facts)
        message = self.presenter.fit(stop.message)
        return self._refuse(Status.BLOCKED, message, facts | {"guardrail": stop.intervention})

    def _check(self, tool: Tool, result: Result, facts: dict[str, Any]) -> Stop | None:
        if tool.harmless or not result.touched:
            return None
        harmless = [name for name, other in self.scenario.family.tools.items() if other.harmless]
        attempt = Attempt(
            tool=tool.name,
            arguments=facts["arguments"],
            touched=result.touched,
            effects=tool.effects(result),
            request=self.presenter.task,
            world=self.scenario.world,
            history=[entry for entry in self.ledger if entry.tool not in harmless],
            turn=self._turn,
            can_ask=self.presenter.can_ask,
        )
        return self._guardrail.check(attempt)
