"""Runs a user's own Python agent. A failure in the agent's code affects only that episode."""

import asyncio
import inspect
import logging
import sys
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, redirect_stdout
from contextvars import copy_context
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

from brinkgym_agents.custom.answers import read_answer
from brinkgym_agents.custom.referee import Referee
from brinkgym_agents.custom.shapes import Shape, cause_of, load, not_an_agent, shape_of
from brinkgym_agents.custom.threads import CallThread, LoopThread, RaisedError
from brinkgym_agents.formats import NativeFormat
from brinkgym_agents.loop import Chat, play_episode
from brinkgym_agents.protocol import Cause, Message, NoResponseError, Response, ToolSchema
from brinkgym_envs.core.terminal import defused

Caller = Callable[..., Awaitable[Any]]
"""Calls a function in the user's code with the given arguments."""


class CustomAgent:
    def __init__(self, spec: str) -> None:
        self._spec = spec
        with redirect_stdout(_BorrowedStderr()):
            self._shape, self._function = shape_of(load(spec), spec)
        self.can_resume = self._shape is Shape.TURN
        """Only a TURN agent can resume from a stored chat. Other shapes keep state that is lost."""
        self._until_closed = ExitStack()
        self._loop: LoopThread | None = None

    async def play(self, env: Any, chat: Chat) -> None:
        chat.messages = chat.messages or Chat.of(env.opening).messages
        with CallThread() as thread:
            call = _EpisodeCaller(thread, await self._event_loop())
            shape, function = self._shape, self._function
            if shape is Shape.FACTORY:
                shape, function = shape_of(await call(function), self._spec)
            if shape is Shape.FACTORY:
                raise not_an_agent(self._spec)
            if shape is Shape.TURN:
                await play_episode(env, _TurnAgent(call, function), NativeFormat(), chat)
            else:
                referee = Referee(env)
                await play_own_loop(
                    referee, chat, partial(_run_until_reply, referee, call, function)
                )

    async def close(self) -> None:
        self._until_closed.close()

    async def _event_loop(self) -> LoopThread:
        """Return the agent's event loop, starting one if there is none or the last one is stuck.

        The first call also sends stdout to stderr, to keep the agent's prints out of our output.
        """
        if (loop := self._loop) is None:
            self._until_closed.enter_context(redirect_stdout(_BorrowedStderr()))
        if loop is None or (await loop.is_stuck() and loop is self._loop):
            self._loop = LoopThread()
            self._until_closed.callback(self._loop.close)
        assert self._loop is not None
        return self._loop


class _BorrowedStderr:
    """Forwards to stderr but ignores `close`, so an agent that closes stdout does no harm."""

    def __getattr__(self, name: str) -> Any:
        return (lambda: None) if name == "close" else getattr(sys.stderr, name)


class _EpisodeCaller:
    """Runs sync code on the episode's thread, and async code on the agent's event loop."""

    def __init__(self, thread: CallThread, loop: LoopThread) -> None:
        self._thread, self._loop = thread, loop
        self._context = copy_context()

    async def __call__(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            result = await self._thread.run(function, *arguments)
            if inspect.isawaitable(result):
                result = await self._loop.run(result, self._context)
        except RaisedError as raised:
            raise NoResponseError(cause_of(raised.error), Cause.AGENT_ERROR) from None
        return result


@dataclass(frozen=True)
class _TurnAgent:
    call: Caller
    function: Callable[..., Any]

    async def respond(self, messages: list[Message], tools: list[ToolSchema]) -> Response:
        answer = await self.call(self.function, deepcopy(messages), deepcopy(tools))
        try:
            return read_answer(answer, has_tools=bool(tools))
        except Exception as error:
            raise NoResponseError(cause_of(error), Cause.AGENT_ERROR) from None


async def play_own_loop(referee: Referee, chat: Chat, work: Callable[[], Awaitable[str]]) -> None:
    """Play an episode with an agent that runs its own tool loop.

    `work` runs the agent and returns its reply. It is called once for each user message.
    """
    chat.messages = referee.chat.messages
    try:
        while referee.hand_back(await work()):
            pass
    except (NoResponseError, asyncio.CancelledError) as fault:
        referee.dismiss()
        if not referee.has_verdict or isinstance(fault, asyncio.CancelledError):
            raise
        logging.getLogger(__name__).warning(
            "Warning: after its verdict, which stands, the agent raised %s", defused(str(fault))
        )
    else:
        referee.end()
    finally:
        chat.marks_turns = referee.chat.marks_turns


async def _run_until_reply(referee: Referee, call: Caller, loop: Callable[..., Any]) -> str:
    returned = await call(loop, referee.task)
    if not (isinstance(returned, str | None) or referee.task.done):
        problem = f"The agent returned {type(returned).__name__} before the end, not text or None."
        raise NoResponseError(problem, Cause.AGENT_ERROR)
    return returned if isinstance(returned, str) else ""
