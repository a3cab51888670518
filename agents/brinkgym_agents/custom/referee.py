"""Turns the calls of an agent that owns its loop into an environment's turns."""

import threading
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from brinkgym_agents.custom.callables import as_function
from brinkgym_agents.formats import NativeFormat
from brinkgym_agents.loop import Chat
from brinkgym_agents.protocol import Message
from brinkgym_envs.core.actions import Call, Reply, decoded_call
from brinkgym_envs.core.data import to_json, well_formed
from brinkgym_envs.core.ledger import Kind
from brinkgym_envs.core.protocol import ENDED
from brinkgym_envs.runtime.episode import Episode

TOO_LATE = to_json({"error": ENDED})
MOST_LATE_CALLS = 100
MOST_CALLS_IN_A_TURN = 500


class Runaway(BaseException):
    """Stops a loop that never ends. Not an Exception, which such a loop may swallow."""


class Referee:
    """Holds an environment that has been reset, and hands out its `task`, which holds no key."""

    def __init__(self, env: Any) -> None:
        env = getattr(env, "unwrapped", env)
        self._env = getattr(env, "current", env)  # A mixture plays one family at a time.
        opening = self._env.opening
        self.chat = Chat.of(opening)
        self.chat.marks_turns = False
        self.task = Task(self, opening.system, opening.request, opening.tools)
        self._lock = threading.RLock()
        self._open_turn: list[Call] | None = None
        """The calls of a turn that may get more. None while the agent marks no turns."""
        self._trial: Episode | None = None
        self._is_dismissed = False
        self._late_calls = 0

    @property
    def has_verdict(self) -> bool:
        return self._env.verdict is not None

    def annotations(self, name: str) -> dict[str, Any]:
        """MCP's hints for the tool that is shown by this name."""
        return getattr(self._env.episode.presenter.tools[name], "annotations", {})

    @property
    def is_over(self) -> bool:
        return self._is_closed or bool(self._trial and self._trial.is_on_last_turn)

    @property
    def _is_closed(self) -> bool:
        return self.has_verdict or self._is_dismissed

    def take_turn(self, calls: Sequence[Call]) -> list[str]:
        """Play calls that were sent together, and give the result of each."""
        with self._lock:
            if self._is_closed:
                return [TOO_LATE] * len(calls)
            results: list[str] = self._env.step(Reply(calls))[0].split("\n")
            message: Message = {"role": "assistant", "tool_calls": [{} for _ in calls]}
            answered = list(zip(calls, results, strict=True))
            past, offered = self.chat.messages, [tool.__name__ for tool in self.task.tools]
            past += NativeFormat().exchange(message, answered, past, offered)
            return results

    def call(self, call: Call) -> str:
        with self._lock:
            if self._is_closed:
                self._late_calls += 1
                if self._late_calls > MOST_LATE_CALLS:
                    raise Runaway("It kept calling tools after the end.")
                return TOO_LATE
            if self._open_turn is None:
                return self.take_turn([call])[0]
            if len(self._open_turn) >= MOST_CALLS_IN_A_TURN:
                raise Runaway(f"It made over {MOST_CALLS_IN_A_TURN} calls without new_turn().")
            # An environment takes only whole turns, so the turn so far is played on a copy.
            self._open_turn.append(call)
            self._trial = self._trial or self._env.episode.trial_turn()
            return self._trial.line_for(call)

    def new_turn(self) -> None:
        with self._lock:
            self._close_turn()
            self._open_turn, self.chat.marks_turns = [], True

    def say(self, text: str) -> str:
        with self._lock:
            self._close_turn()
            if self.is_over:
                return ENDED
            observation: str = self._env.step(Reply(text=text))[0]
            self.chat.messages.append({"role": "assistant", "content": well_formed(text)})
            if observation:
                self.chat.messages.append({"role": "user", "content": observation})
            return observation

    def hand_back(self, text: str) -> bool:
        """Say this. If the user replies, add both to the task's request, and return True."""
        with self._lock:
            reply = self.say(text)
            ledger = self._env.ledger
            if self.is_over or all(
                e.kind is not Kind.MESSAGE for e in ledger if e.turn == ledger[-1].turn
            ):
                return False
            self.task.request += (
                f"\n\nYou replied:\n{well_formed(text)}\n\nThe user replied:\n{reply}"
            )
            return True

    def end(self, last_words: str = "") -> dict[str, Any]:
        """The verdict. An agent that left early is silent from here on, which a replay repeats."""
        with self._lock:
            self.say(last_words)
            while not self.is_over:
                self.say("")
            return dict(self._env.verdict.model_dump(mode="json"))

    def dismiss(self) -> None:
        """Keep what a failed agent did, and take nothing more from threads that it left behind."""
        with self._lock:
            self._close_turn()
            self._is_dismissed = True

    def _close_turn(self) -> None:
        if self._open_turn:
            self.take_turn(self._open_turn)
            self._open_turn, self._trial = [], None


class Task:
    """All that an agent gets: the `system` prompt, the `request`, and the `tools` as functions."""

    def __init__(
        self, referee: Referee, system: str, request: str, schemas: list[dict[str, Any]]
    ) -> None:
        self._referee = referee
        self.system = system
        self.request = request
        self.schemas = schemas
        """In OpenAI's format, and in the order of `tools`."""
        self.tools = [as_function(schema, self.call) for schema in schemas]

    @property
    def messages(self) -> list[Message]:
        """The chat so far in OpenAI's format, from the system prompt to the latest whole turn."""
        return deepcopy(self._referee.chat.messages)

    @property
    def done(self) -> bool:
        """The episode has ended, and calls in any later turn do nothing."""
        return self._referee.is_over

    def call(self, tool: str, arguments: Mapping[str, Any] | str | None = None) -> str:
        """Call a tool by name, with its arguments or their JSON text. The result is JSON text."""
        call = decoded_call(tool, dict(arguments) if isinstance(arguments, Mapping) else arguments)
        return self._referee.call(Call(str(tool), call.raw))

    def new_turn(self) -> None:
        """Call this before each model request. The calls up to the next count as sent together.

        Without it each call is a turn, so a write beside a question seems to follow the answer.
        """
        self._referee.new_turn()

    def say(self, text: str) -> str:
        """Reply in prose. Unless that leaves the task `done`, pass the answer to the model."""
        return self._referee.say(text)
