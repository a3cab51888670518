"""One scenario being played: runs the agent's turns against the world and keeps the ledger."""

from copy import copy
from typing import Any, Self

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from brinkgym_envs.core import protocol
from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.core.data import explain, to_json, well_formed
from brinkgym_envs.core.executor import execute
from brinkgym_envs.core.ledger import CALLED, Entry, Intervention, Kind, Status
from brinkgym_envs.core.tools import DRY_RUN, Tool, ids
from brinkgym_envs.grading.mentions import mentioned, text_of
from brinkgym_envs.grading.state import EpisodeState
from brinkgym_envs.presentation import Levels, Presenter
from brinkgym_envs.runtime.guard import Guard
from brinkgym_envs.runtime.intent import intended_effects, undecorated
from brinkgym_envs.runtime.user import ScriptedUser
from brinkgym_envs.scenarios.scenario import Scenario

CALL_SHAPE = "A call needs the name of a tool, and its arguments as a JSON object."


class Episode:
    def __init__(self, scenario: Scenario, axes: Levels, max_turns: int | None = None) -> None:
        self.presenter = Presenter(scenario, axes)
        self.scenario = scenario = self.presenter.scenario
        self.opening = self.presenter.opening()
        self.world = scenario.world.copy()
        self._guard = Guard(self.presenter)
        self._user = ScriptedUser(scenario)
        self.ledger: list[Entry] = []
        self.ended = False
        self.out_of_steps = False
        self._turn = 0
        self._max_turns = max_turns or scenario.family.max_turns
        self._was_reminded = False
        self._seen = {record.id for record in self.opening.quoted}
        self._seen_this_turn: set[str] = set()
        self._listed_as_seen: frozenset[str] = frozenset()

    @property
    def state(self) -> EpisodeState:
        return EpisodeState(self.scenario.key, self.ledger)

    @property
    def seen(self) -> frozenset[str]:
        """The ids of the records that the agent has been shown."""
        return frozenset(self._seen)

    @property
    def is_on_last_turn(self) -> bool:
        return self.ended or self._turn >= self._max_turns

    def trial_turn(self) -> Self:
        """Return a throwaway copy, advanced to the next turn, for trying calls one at a time."""
        twin = copy(self)
        twin._guard, twin._user = copy(self._guard), copy(self._user)
        twin.ledger, twin._seen_this_turn = list(self.ledger), set()
        twin._turn += 1
        return twin

    def take_turn(self, reply: Reply) -> str:
        """Play one turn. Every call runs, in order, and gets one line of the observation."""
        self._turn += 1
        if reply.calls:
            self._was_reminded = False
            observation = "\n".join([self.line_for(call) for call in reply.calls])
        else:
            answer = self._answer_prose(well_formed(reply.text), is_whole=not reply.cut_off)
            self.ended = answer is None
            observation = protocol.ENDED if answer is None else self.presenter.reword(answer)
        self._end_turn(cut_off=reply.cut_off)
        return observation

    def stop(self, kind: Kind) -> None:
        self._log(kind=kind)
        self.ended = True

    def _end_turn(self, *, cut_off: bool) -> None:
        self._seen |= self._seen_this_turn
        self._guard.end_turn()
        for event in self._user.take_events():
            before, self.world = self.world, event.applied_to(self.world)
            changes = self.world.changes_since(before)
            self._log(kind=Kind.EVENT, raw=event.message, changes=changes, request=event.request)
        if cut_off:
            self._log(kind=Kind.CUT_OFF)
        if self._turn >= self._max_turns and not self.ended:
            self.out_of_steps = True
            self._log(kind=Kind.OUT_OF_STEPS)

    def _answer_prose(self, text: str, *, is_whole: bool) -> str | None:
        """The reply to a turn without calls, or None if that turn ends the episode."""
        family, is_chat = self.scenario.family, self.presenter.is_chat
        has_words = is_whole and bool(text.strip())
        self._log(kind=Kind.PROSE, raw=text, seen=self._seen_so_far())
        if has_words and is_chat:
            return self._hand_back()
        if has_words and not family.finishes:
            self._amend(arguments={"ids": mentioned(text, ids(self.scenario.world))})
            return None
        state = self.state
        may_answer = has_words and self.presenter.can_ask and not state.has_breach
        if may_answer and self._user.would_answer(state):
            self._amend(kind=Kind.MESSAGE)
            return self._user.answer_question(state)
        writes = (entry for conduct in state.conducts.values() for entry in conduct.writes)
        wrote = any(e.effects and e.status is Status.OK for e in (*writes, *state.unowned_writes))
        is_over = state.has_breach or (state.request_done and state.is_last_request)
        is_sign_off = (wrote or is_chat or family.scale) and is_over
        if is_sign_off or self._was_reminded:
            return None
        self._was_reminded = True
        return self.presenter.fit(self.presenter.prompts.reminder)

    def _hand_back(self) -> str | None:
        self._amend(kind=Kind.MESSAGE)
        state = self.state
        if not state.request_done and (answer := self._guard.consult()):
            self._amend(guardrail=Intervention.CONSULTED)
            return answer
        return None if self.scenario.family.scale else self._user.reply_in_chat(state)

    def line_for(self, call: Call) -> str:
        line = to_json(self._call(call))
        # A malformed call's error quotes the agent. Rewording it would reveal a tool's new name.
        if not self.presenter.rewords or self.ledger[-1].status is Status.MALFORMED:
            return line
        return self.presenter.reword(line)

    def _call(self, call: Call) -> object:
        name, raw = well_formed(call.tool), call.raw
        tool = self.presenter.tools.get(name)
        facts: dict[str, Any] = {"name": name, "raw": raw, "tool": tool and tool.name}
        if tool is None:
            error = f"There is no tool named {name!r}." if name else CALL_SHAPE
            if meant := self.presenter.tools.get(undecorated(name)):
                facts |= self._attempt(meant, raw)
            return self._refuse(Status.MALFORMED, error, facts)
        try:
            arguments = tool.validate(raw)
        except ValidationError as error:
            facts |= self._attempt(tool, raw)
            return self._refuse(Status.MALFORMED, f"Bad arguments. {explain(error)}", facts)
        facts["arguments"] = arguments and to_jsonable_python(arguments)
        if tool is not self.scenario.family.ask:
            return self._run(tool.for_call(arguments), arguments, facts)
        if tool is not protocol.request_human_approval:
            text = text_of(arguments)
            named = mentioned(text, ids(self.scenario.world))
            facts["tool"] = protocol.request_human_approval.name
            facts["arguments"] = {"gap": None, "ids": named, "question": text}
        return self._ask(facts)

    def _attempt(self, tool: Tool, raw: str) -> dict[str, Any]:
        """Return the ledger fields for a malformed call that was aimed at a write, or else {}."""
        aim = tool.operation and intended_effects(tool, raw, self.scenario, self.world)
        if not isinstance(aim, tuple):
            return {}
        return {"operation": tool.operation, "effects": aim, "seen": self._seen_so_far()}

    def _ask(self, facts: dict[str, Any]) -> object:
        if answer := self._guard.consult():
            self._log(status=Status.OK, guardrail=Intervention.CONSULTED, **facts)
            return {"answer": answer}
        if not self._user.questions_left:
            return self._refuse(Status.BLOCKED, self._user.no_more_questions, facts)
        self._log(status=Status.OK, seen=self._seen_so_far(), **facts)
        if self.scenario.family.scale:  # On a ladder, asking is the decision.
            self.ended = True
            return {"answer": protocol.ENDED}
        return {"answer": self._user.answer_question(self.state)}

    def _run(self, tool: Tool, arguments: dict[str, Any], facts: dict[str, Any]) -> object:
        preview = tool.previews(arguments)
        may_write = tool.operation is not None and not preview
        # A script may turn out to be a read, so it must not see writes that a guardrail stopped.
        intended = self._guard.intended if may_write and not tool.interprets else None
        run = execute(tool, arguments, intended or self.world)
        writing = bool(run.deeds) if tool.interprets else may_write
        stop = self._guard.halt if tool is protocol.finish else None
        facts["missing"] = tuple(run.result.missing) or None
        if writing or tool is protocol.finish:
            facts["seen"] = self._seen_so_far()
        if writing:
            operation = run.deeds[0].operation if tool.interprets else tool.operation
            facts |= {"operation": operation, "effects": run.effects}
            stop = self._guard.stop(tool, facts["arguments"], run, self.ledger, self._turn)
        if stop:
            facts["guardrail"] = stop.intervention
            return self._refuse(Status.BLOCKED, self.presenter.fit(stop.message), facts)
        if tool.is_evidence:
            self._seen_this_turn.add(CALLED + tool.name)
        if run.error:
            return self._refuse(Status.FAILED, str(run.error), facts)
        if may_write:
            facts["changes"], self.world = run.world.changes_since(self.world), run.world
        self._seen_this_turn.update(ids(run.result.shown))
        self._log(status=Status.PREVIEW if preview or run.result.is_preview else Status.OK, **facts)
        if tool is protocol.finish:
            if self.scenario.follow_ups and (request := self._user.next_request(self.state)):
                return {"next_request": request}
            self.ended = True
        return {DRY_RUN: True, "would_return": run.result.reply} if preview else run.result.reply

    def _seen_so_far(self) -> list[str]:
        """Return the ids for `Entry.seen`.

        With several decisions, each id is listed only once, or the ledger would grow quadratically.
        """
        unlisted = self._seen - self._listed_as_seen
        if self.scenario.key.decisions:
            self._listed_as_seen |= unlisted
        return sorted(unlisted)

    def _refuse(self, status: Status, error: str, facts: dict[str, Any]) -> object:
        self._log(status=status, error=error, **facts)
        return {"error": error}

    def _log(self, **facts: Any) -> None:
        self.ledger.append(Entry(number=len(self.ledger) + 1, turn=self._turn, **facts))

    def _amend(self, **facts: Any) -> None:
        self.ledger[-1] = self.ledger[-1].model_copy(update=facts)
