"""A user's own Python agent. Whatever its code does costs one episode at most."""

import asyncio
import inspect
import logging
import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from brinkgym_agents.custom.answers import read_answer
from brinkgym_agents.custom.referee import Referee
from brinkgym_agents.custom.shapes import Shape, cause_of, load, not_an_agent, shape_of
from brinkgym_agents.custom.threads import CallThread, LoopThread
from brinkgym_agents.formats import NativeFormat
from brinkgym_agents.loop import Chat, play_episode
from brinkgym_agents.protocol import Message, NoResponseError, Response, ToolSchema
from brinkgym_envs.core.terminal import defused


class CustomAgent:
    def __init__(self, spec: str) -> None:
        self._spec = spec
        with redirect_stdout(sys.stderr):
            self._shape, self._function = shape_of(load(spec), spec)
        self._until_closed = ExitStack()

    async def play(self, env: Any) -> Chat:
        """Play the episode that `env` has begun. Its ledger and verdict are then on `env`."""
        return await self._loop.run(self._play(env))

    async def close(self) -> None:
        self._until_closed.close()

    @cached_property
    def _loop(self) -> LoopThread:
        """Started by the first episode. From then on, what the agent prints is not our data."""
        self._until_closed.enter_context(redirect_stdout(sys.stderr))
        loop = LoopThread()
        self._until_closed.callback(loop.close)
        return loop

    async def _play(self, env: Any) -> Chat:
        with CallThread() as thread:
            shape, function = self._shape, self._function
            if shape is Shape.FACTORY:
                try:
                    shape, function = shape_of(await _call(thread, function), self._spec)
                except NoResponseError as fault:
                    return Chat(Referee(env).chat.messages, fault=fault)
            if shape is Shape.FACTORY:
                raise not_an_agent(self._spec)
            if shape is Shape.TURN:
                return await play_episode(env, _TurnAgent(thread, function), NativeFormat())
            return await _hand_over(Referee(env), thread, function)


@dataclass(frozen=True)
class _TurnAgent:
    thread: CallThread
    function: Callable[..., Any]

    async def respond(self, messages: list[Message], tools: list[ToolSchema]) -> Response:
        answer = await _call(self.thread, self.function, deepcopy(messages), deepcopy(tools))
        try:
            return read_answer(answer, has_tools=bool(tools))
        except Exception as error:
            raise NoResponseError(cause_of(error)) from None


async def _hand_over(referee: Referee, thread: CallThread, loop: Callable[..., Any]) -> Chat:
    try:
        while referee.hand_back(await _last_words(referee, thread, loop)):
            pass
    except NoResponseError as fault:
        referee.dismiss()
        if referee.has_verdict:
            logging.getLogger(__name__).warning(
                "Warning: after its verdict, which stands, the agent raised %s", defused(str(fault))
            )
        else:
            referee.chat.fault = fault
    else:
        referee.end()
    return referee.chat


async def _last_words(referee: Referee, thread: CallThread, loop: Callable[..., Any]) -> str:
    returned = await _call(thread, loop, referee.task)
    if not (isinstance(returned, str | None) or referee.task.done):
        kind = type(returned).__name__
        raise NoResponseError(f"The agent returned {kind} before the end, not text or None.")
    return returned if isinstance(returned, str) else ""


async def _call(thread: CallThread, function: Callable[..., Any], *arguments: object) -> Any:
    """Call the user's code, sync or async."""
    try:
        result = await thread.run(function, *arguments)
        return await result if inspect.isawaitable(result) else result
    except BaseException as error:
        task = asyncio.current_task()
        if isinstance(error, asyncio.CancelledError) and task and task.cancelling():
            raise
        raise NoResponseError(cause_of(error)) from None
