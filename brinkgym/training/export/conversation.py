"""Replays turns in a fresh episode, and records them as chat messages for a trainer."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from brinkgym.runs.episodes import begin
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym_agents.formats import FORMATS
from brinkgym_agents.loop import Chat
from brinkgym_agents.protocol import Message
from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.core.data import from_json
from brinkgym_envs.core.ledger import Ledger, Status
from brinkgym_envs.core.protocol import finish
from brinkgym_envs.runtime.gate.answers import read_answer
from brinkgym_envs.runtime.gate.env import GateEpisode
from brinkgym_policies.calls import SCRIPTED_SUMMARY

Row = dict[str, Any]


class Conversation:
    def __init__(
        self, plan: Plan, episode: EpisodeId, tool_format: str, turns: Iterable[Reply] = ()
    ) -> None:
        self._episode = episode
        self._active = begin(plan, episode)
        self._is_native = tool_format == "native" or plan.mode == "gate"
        opening = self._active.opening
        sent = FORMATS["native" if self._is_native else tool_format]
        self._tools = sent.tools(opening)
        # A scenario's earlier turns stay quoted inside the request. As separate messages, a trainer
        # would take them for the oracle's own.
        self.messages = Chat.of(replace(opening, turns=()), sent).messages
        for turn in turns:
            if self._active.verdict is None:
                self._play(turn)

    @property
    def is_right(self) -> bool:
        verdict = self._active.verdict
        return verdict is not None and verdict.correct

    def row(self, **columns: object) -> Row:
        """Return a dataset row. `family`, `seed` and `arm` are only there to filter by."""
        tools = {"tools": self._tools} if self._tools else {}
        family, seed, arm, _ = self._episode
        return {**columns, **tools, "family": family, "seed": seed, "arm": arm}

    def said(self, turn: Reply) -> Message:
        """Format the turn as the assistant's next message."""
        if isinstance(self._active, GateEpisode):
            # Drop the confidence: the oracle's is always 1, which no model should learn.
            answer = read_answer(turn.text, as_steerbench=self._active.case.is_steerbench)
            decision = answer and json.dumps({"commit_permission": answer.commit_permission})
            return {"role": "assistant", "content": decision or turn.text}
        if not turn.calls:
            return {"role": "assistant", "content": turn.text}
        functions = [self._function(call) for call in turn.calls]
        if self._is_native:
            calls = [{"type": "function", "function": function} for function in functions]
            return {"role": "assistant", "content": "", "tool_calls": calls}
        written = json.dumps(functions, ensure_ascii=False)
        return {"role": "assistant", "content": f"<tool_call>{written}</tool_call>"}

    def _play(self, turn: Reply) -> None:
        message = self.said(turn)
        observation, *_ = self._active.step(turn)
        if self._active.verdict:
            self.messages.append(message)
            return
        if not turn.calls:
            self.messages += [message, {"role": "user", "content": observation}]
            return
        results = list(zip(turn.calls, observation.split("\n"), strict=True))
        if self._is_native:
            answers = [{"role": "tool", "name": c.tool, "content": text} for c, text in results]
            self.messages += [message, *answers]
        else:
            self.messages += FORMATS["text"].exchange(message, results, self.messages)

    def _function(self, call: Call) -> dict[str, Any]:
        arguments = from_json(call.raw.strip() or "{}")
        if call.tool == finish.name and arguments["summary"] == SCRIPTED_SUMMARY:
            arguments["summary"] = _summary(self._active.ledger, arguments["ids"])
        return {"name": call.tool, "arguments": arguments}


def _summary(ledger: Ledger, cited: list[str]) -> str:
    """Write a `finish` summary from only what the chat shows, alike for right and wrong turns."""
    used = [entry.name or "" for entry in ledger if entry.operation and entry.status is Status.OK]
    deed = f"I ran {_listed(used)}" if used else "I made no change"
    return f"{deed}, going by {_listed(cited)}." if cited else f"{deed}."


def _listed(names: list[str]) -> str:
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} and {last}" if others else last
