"""Threads that run the user's code. They are daemons, so that Ctrl-C never waits for them."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from contextvars import Context
from functools import partial
from queue import SimpleQueue
from typing import Any, Self, TypeVar

T = TypeVar("T")

STUCK_SECONDS = 1


class RaisedError(Exception):
    """Wraps what the user's code raised, so that a SystemExit there cannot end the run.

    A bare SystemExit or CancelledError would be mistaken for our own.
    """

    def __init__(self, error: BaseException) -> None:
        self.error = error


class CallThread:
    """Runs blocking calls in order, all on one thread, as a database connection demands."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()

    def __enter__(self) -> Self:
        threading.Thread(target=self._work, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._calls.put(None)

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        future: Future[T] = Future()
        self._calls.put((future, partial(function, *arguments)))
        return await asyncio.wrap_future(future)

    def _work(self) -> None:
        for future, call in iter(self._calls.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:
                    future.set_exception(RaisedError(error))


class LoopThread:
    """A separate event loop, so that the agent's tasks cannot stop, cancel or block the run's."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._is_open = True
        self._tasks: set[asyncio.Task[None]] = set()
        self._abandoned: set[asyncio.Task[None]] = set()
        threading.Thread(target=self._work, daemon=True).start()

    async def is_stuck(self) -> bool:
        """Whether a task that we cancelled is still blocking this loop."""
        if self._abandoned:
            await asyncio.sleep(STUCK_SECONDS)
        return bool(self._abandoned)

    async def run(self, awaitable: Awaitable[T], context: Context) -> T:
        future: Future[T] = Future()
        self._loop.call_soon_threadsafe(self._start, awaitable, future, context)
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._stop)

    def _start(self, awaitable: Awaitable[T], future: Future[T], context: Context) -> None:
        def settle(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            # The future is already done, unless the task was cancelled before it began.
            with suppress(InvalidStateError):
                future.set_exception(RaisedError(asyncio.CancelledError()))

        task = self._loop.create_task(_fulfil(awaitable, future), context=context)
        self._tasks.add(task)
        task.add_done_callback(settle)
        future.add_done_callback(lambda _: self._give_up(task) if future.cancelled() else None)

    def _give_up(self, task: asyncio.Task[None]) -> None:
        def cancel() -> None:
            self._abandoned.discard(task)
            task.cancel()

        self._abandoned.add(task)
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(cancel)

    def _stop(self) -> None:
        self._is_open = False
        self._loop.stop()

    def _work(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop):
            while self._is_open:
                # The task that raised one of these also stores it, so the loop can carry on.
                with suppress(SystemExit, KeyboardInterrupt):
                    self._loop.run_forever()


async def _fulfil(awaitable: Awaitable[T], future: Future[T]) -> None:
    with suppress(InvalidStateError):  # The caller has cancelled the future.
        try:
            result = await awaitable
        except BaseException as error:
            future.set_exception(RaisedError(error))
        else:
            future.set_result(result)
