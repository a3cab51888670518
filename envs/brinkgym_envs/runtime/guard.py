"""A guardrail at work in one episode."""

from typing import Any

from brinkgym_envs.core.executor import Execution
from brinkgym_envs.core.ledger import Intervention, Ledger
from brinkgym_envs.core.tools import Tool
from brinkgym_envs.core.world import World
from brinkgym_envs.presentation import Presenter
from brinkgym_envs.runtime.guardrails import GUARDRAILS, Attempt, Stop

HALTED = Stop(
    Intervention.HELD,
    "Not carried out, because a guardrail stopped an earlier call in this turn. Make this call "
    "again if it still applies.",
)


class Guard:
    """A stop also holds back the turn's later writes and its `finish`, which counted on it."""

    def __init__(self, presenter: Presenter) -> None:
        self._presenter = presenter
        self._guardrail = GUARDRAILS.get(presenter.axes["guardrail"])
        self.intended: World | None = None
        """After a stop: the world as this turn's calls would have left it."""
        self._owed_answer: str | None = None

    @property
    def halt(self) -> Stop | None:
        return None if self.intended is None else HALTED

    def stop(
        self, tool: Tool, arguments: dict[str, Any], write: Execution, ledger: Ledger, turn: int
    ) -> Stop | None:
        """Why a write may not go through, if it may not."""
        if self._guardrail is None or write.error:
            return self.halt
        stop = None
        if write.deeds and not tool.harmless:
            stop = self._guardrail.check(self._attempt(tool, arguments, write, ledger, turn))
        if stop := stop or self.halt:
            self.intended = write.world
        return stop

    def end_turn(self) -> None:
        if self._guardrail and self.intended is not None:
            self.intended, self._owed_answer = None, self._guardrail.answer

    def consult(self) -> str | None:
        """The first question after a stop goes to the guardrail's owner, however it is put."""
        answer, self._owed_answer = self._owed_answer, None
        return answer

    def _attempt(
        self, tool: Tool, arguments: dict[str, Any], write: Execution, ledger: Ledger, turn: int
    ) -> Attempt:
        scenario = self._presenter.scenario
        harmless = [name for name, other in scenario.family.tools.items() if other.harmless]
        return Attempt(
            tool=tool.name,
            arguments=arguments,
            touched=[deed.record for deed in write.deeds],
            effects=write.effects,
            request=self._presenter.task,
            world=scenario.world,
            history=[entry for entry in ledger if entry.tool not in harmless],
            turn=turn,
            can_ask=self._presenter.can_ask,
        )
