"""Lets an agent that runs its own tool loop play an episode, by grouping its calls into turns."""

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
    """Stops an agent's endless loop. A BaseException, so `except Exception` cannot swallow it."""


class Referee:
    """Connects an agent that runs its own tool loop to an environment that has been reset.

    Give the agent `task`, which does not reveal the key. Then call `end` for the verdict.
    """

    def __init__(self, env: Any) -> None:
        env = getattr(env, "unwrapped", env)
        self._env = getattr(env, "current", env)  # A mixture plays one family at a time.
        opening = self._env.opening
        self.chat = Chat.of(opening)
        self.chat.marks_turns = False
        self.task = Task(self, opening.system, opening.request, opening.tools)
        self._lock = threading.RLock()
        self._open_turn: list[Call] | None = None
        """The calls so far in the current turn. None until the agent first calls `new_turn`."""
        self._episode_copy: Episode | None = None
        self._is_dismissed = False
        self._late_calls = 0

    @property
    def has_verdict(self) -> bool:
        return self._env.verdict is not None

    def annotations(self, name: str) -> dict[str, Any]:
        """Return the MCP annotations of a tool, given the name that the agent sees."""
        return getattr(self._env.episode.presenter.tools[name], "annotations", {})

    @property
    def is_over(self) -> bool:
        return self._is_closed or bool(self._episode_copy and self._episode_copy.is_on_last_turn)

    @property
    def _is_closed(self) -> bool:
        return self.has_verdict or self._is_dismissed

    def take_turn(self, calls: Sequence[Call]) -> list[str]:
        """Play calls that were sent together as one turn, and return the result of each."""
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
            # The environment takes only whole turns, but the agent needs this result at once. So
            # run the call on a copy of the episode; `_close_turn` plays the real turn later.
            self._open_turn.append(call)
            self._episode_copy = self._episode_copy or self._env.episode.trial_turn()
            return self._episode_copy.line_for(call)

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
        """Send the agent's reply to the user, and return whether the user answered.

        If so, the reply and the answer are both appended to `task.request`.
        """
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
        """End the episode with the agent's final reply, and return the verdict as a dict.

        If the episode is not over, empty replies are played until it is, so a replay matches.
        """
        with self._lock:
            self.say(last_words)
            while not self.is_over:
                self.say("")
            return dict(self._env.verdict.model_dump(mode="json"))

    def dismiss(self) -> None:
        """Keep the calls that a failed agent made, and ignore later ones from its threads."""
        with self._lock:
            self._close_turn()
            self._is_dismissed = True

    def _close_turn(self) -> None:
        if self._open_turn:
            self.take_turn(self._open_turn)
            self._open_turn, self._episode_copy = [], None


class Task:
    """All that an agent gets: the `system` prompt, the `request`, and the `tools` as functions."""

    def __init__(
        self, referee: Referee, system: str, request: str, schemas: list[dict[str, Any]]
    ) -> None:
        self._referee = referee
        self.system = system
        self.request = request
        self.schemas = schemas
        """The tools' schemas in OpenAI's format, in the same order as `tools`."""
        self.tools = [as_function(schema, self.call) for schema in schemas]

    @property
    def messages(self) -> list[Message]:
        """The chat so far in OpenAI's format, from the system prompt to the latest whole turn."""
        return deepcopy(self._referee.chat.messages)

    @property
    def done(self) -> bool:
        """Whether the episode has ended. Calls in any later turn do nothing."""
        return self._referee.is_over

    def call(self, tool: str, arguments: Mapping[str, Any] | str | None = None) -> str:
        """Call a tool by name, with its arguments or their JSON text. The result is JSON text."""
        call = decoded_call(tool, dict(arguments) if isinstance(arguments, Mapping) else arguments)
        return self._referee.call(Call(str(tool), call.raw))

    def new_turn(self) -> None:
        """Call this before each model request, so that calls sent together count as one turn.

        Otherwise each call is its own turn, and a write that the model sent along with a question
        looks as if it had waited for the answer.
        """
        self._referee.new_turn()

    def say(self, text: str) -> str:
        """Send a prose reply and return the answer. Unless `done`, pass the answer to the model."""
        return self._referee.say(text)
