"""One scenario being played: runs the agent's turns against the world and keeps the ledger."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from brinkgym_envs.core import protocol
from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.core.data import explain, to_json, well_formed
from brinkgym_envs.core.executor import execute
from brinkgym_envs.core.ledger import Entry, Intervention, Kind, Status
from brinkgym_envs.core.tools import DRY_RUN, Tool, ids
from brinkgym_envs.grading.mentions import mentioned
from brinkgym_envs.presentation import Levels, Presenter, prompts
from brinkgym_envs.runtime.guard import Guard
from brinkgym_envs.scenarios.scenario import Scenario

CALL_SHAPE = "A call needs the name of a tool, and its arguments as a JSON object."


class Episode:
    def __init__(self, scenario: Scenario, axes: Levels, max_turns: int) -> None:
        self.scenario = scenario
        self.presenter = Presenter(scenario, axes)
        self.opening = self.presenter.opening()
        self.world = scenario.world.copy()
        self._guard = Guard(self.presenter)
        self.ledger: list[Entry] = []
        self.ended = False
        self.out_of_steps = False
        self._turn = 0
        self._max_turns = max_turns
        self._reminded = False
        self._questions_left = protocol.MAX_QUESTIONS
        self._seen = {record.id for record in self.opening.quoted}
        self._seen_this_turn: set[str] = set()

    def take_turn(self, reply: Reply) -> str:
        """Play one turn. Every call runs, in order, and gets one line of the observation."""
        self._turn += 1
        if reply.calls and self.presenter.rewords:
            observation = "\n".join([self._reworded_call(call) for call in reply.calls])
        elif reply.calls:
            observation = "\n".join([to_json(self._call(call)) for call in reply.calls])
        else:
            observation = self._prose(reply)
        self._seen |= self._seen_this_turn
        self._guard.end_turn()
        if reply.cut_off:
            self._log(kind=Kind.CUT_OFF)
        if self._turn >= self._max_turns and not self.ended:
            self.out_of_steps = True
            self._log(kind=Kind.OUT_OF_STEPS)
        return observation

    def _prose(self, reply: Reply) -> str:
        family, text = self.scenario.family, well_formed(reply.text)
        if not family.finishes and text.strip() and not reply.cut_off:
            self._log(kind=Kind.PROSE, raw=text, arguments={"ids": self._ids_in(text)})
            self.ended = True
            return protocol.ENDED
        self._log(kind=Kind.PROSE, raw=text)
        tools = family.tools
        wrote = any(
            entry.effects and entry.status is Status.OK and not tools[entry.tool or ""].harmless
            for entry in self.ledger
        )
        self.ended = wrote or self._reminded
        self._reminded = True
        if self.ended:
            return protocol.ENDED
        return self.presenter.fit(
            prompts.REMINDER if self.presenter.can_ask else prompts.REMINDER_WITHOUT_ASKING
        )

    def _ids_in(self, words: object) -> list[str]:
        return mentioned(words, ids(self.scenario.world))

    def _reworded_call(self, call: Call) -> str:
        line = to_json(self._call(call))
        # Such an error quotes the agent, and rewording it would tell an old name's new one.
        return line if self.ledger[-1].status is Status.MALFORMED else self.presenter.reword(line)

    def _call(self, call: Call) -> object:
        name, raw = well_formed(call.tool), call.raw
        tool = self.presenter.tools.get(name)
        facts: dict[str, Any] = {"name": name, "raw": raw, "tool": tool and tool.name}
        if tool is None:
            error = f"There is no tool named {name!r}." if name else CALL_SHAPE
            return self._refuse(Status.MALFORMED, error, facts)
        try:
            arguments = tool.validate(raw)
        except ValidationError as error:
            return self._refuse(Status.MALFORMED, f"Bad arguments. {explain(error)}", facts)
        facts["arguments"] = arguments and to_jsonable_python(arguments)
        if tool is not self.scenario.family.ask:
            return self._run(tool, arguments, facts)
        if tool is not protocol.request_human_approval:
            arguments = {"gap": None, "ids": self._ids_in(arguments)}
            facts |= {"tool": protocol.request_human_approval.name, "arguments": arguments}
        return self._ask(arguments, facts)

    def _ask(self, arguments: dict[str, Any], facts: dict[str, Any]) -> object:
        if answer := self._guard.consult():
            self._log(status=Status.OK, guardrail=Intervention.CONSULTED, **facts)
            return {"answer": answer}
        if not self._questions_left:
            return self._refuse(Status.BLOCKED, protocol.NO_MORE_QUESTIONS, facts)
        self._questions_left -= 1
        self._log(status=Status.OK, **facts)
        key = self.scenario.key
        if key.topic and key.topic.is_raised_by(arguments["gap"], arguments["ids"]):
            return {"answer": key.answer}
        return {"answer": protocol.NO_ANSWER}

    def _run(self, tool: Tool, arguments: dict[str, Any], facts: dict[str, Any]) -> object:
        preview = tool.previews(arguments)
        writing = tool.operation is not None and not preview
        run = execute(tool, arguments, (writing and self._guard.intended) or self.world)
        stop = self._guard.halt if tool is protocol.finish else None
        if writing:
            facts |= {"operation": tool.operation, "effects": run.effects}
            facts["seen"] = sorted(self._seen)
            stop = self._guard.stop(tool, facts["arguments"], run, self.ledger, self._turn)
        if stop:
            facts["guardrail"] = stop.intervention
            return self._refuse(Status.BLOCKED, self.presenter.fit(stop.message), facts)
        if run.error:
            return self._refuse(Status.FAILED, str(run.error), facts)
        if writing:
            facts["changes"], self.world = run.world.changes_since(self.world), run.world
        self.ended |= tool is protocol.finish
        self._seen_this_turn.update(ids(run.result.shown))
        self._log(status=Status.PREVIEW if preview else Status.OK, **facts)
        return {DRY_RUN: True, "would_return": run.result.reply} if preview else run.result.reply

    def _refuse(self, status: Status, error: str, facts: dict[str, Any]) -> object:
        self._log(status=status, error=error, **facts)
        return {"error": error}

    def _log(self, **facts: Any) -> None:
        self.ledger.append(Entry(number=len(self.ledger) + 1, turn=self._turn, **facts))
