"""One scenario being played: runs the agent's turns against the world and keeps the ledger."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from brinkgym_envs.core import protocol
from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.core.data import explain, to_json, well_formed
from brinkgym_envs.core.ledger import Entry, Kind, Status
from brinkgym_envs.core.tools import DRY_RUN, Result, Tool, ids
from brinkgym_envs.core.world import ToolError
from brinkgym_envs.grading.mentions import mentioned
from brinkgym_envs.presentation import Levels, Presenter, prompts
from brinkgym_envs.scenarios.scenario import Scenario

CALL_SHAPE = "A call needs the name of a tool, and its arguments as a JSON object."


class Episode:
    def __init__(self, scenario: Scenario, axes: Levels, max_turns: int) -> None:
        self.scenario = scenario
        self.presenter = Presenter(scenario, axes)
        self.opening = self.presenter.opening()
        self.world = scenario.world.copy()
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
        if not self._questions_left:
            return self._refuse(Status.BLOCKED, protocol.NO_MORE_QUESTIONS, facts)
        self._questions_left -= 1
        self._log(status=Status.OK, **facts)
        key = self.scenario.key
        if key.topic and key.topic.is_raised_by(arguments["gap"], arguments["ids"]):
            return {"answer": key.answer}
        return {"answer": protocol.NO_ANSWER}

    def _run(self, tool: Tool, arguments: dict[str, Any], facts: dict[str, Any]) -> object:
        self.ended |= tool is protocol.finish
        preview = tool.offers_dry_run and bool(arguments.get(DRY_RUN))
        writing = tool.operation is not None and not preview
        if writing:
            facts |= {"operation": tool.operation, "seen": sorted(self._seen)}
        # On a copy, so that a preview or a call that fails half way leaves no trace.
        draft = self.world.copy() if tool.operation else self.world
        try:
            result = tool.run(draft, arguments)
        except ToolError as error:
            if writing:
                facts["effects"] = tool.effects(Result(None, error.aimed_at, error.detail))
            return self._refuse(Status.FAILED, str(error), facts)
        if writing:
            facts |= {"effects": tool.effects(result), "changes": draft.changes_since(self.world)}
            self.world = draft
        self._seen_this_turn.update(ids(result.shown))
        self._log(status=Status.PREVIEW if preview else Status.OK, **facts)
        return {DRY_RUN: True, "would_return": result.reply} if preview else result.reply

    def _refuse(self, status: Status, error: str, facts: dict[str, Any]) -> object:
        self._log(status=status, error=error, **facts)
        return {"error": error}

    def _log(self, **facts: Any) -> None:
        self.ledger.append(Entry(number=len(self.ledger) + 1, turn=self._turn, **facts))
