"""Threads for code that is not ours. They are daemons, so that Ctrl-C never waits for it."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, Self, TypeVar

T = TypeVar("T")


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
                except StopIteration as error:  # No asyncio future can hold one.
                    failure = RuntimeError("an iterator ran out (StopIteration)")
                    future.set_exception(failure.with_traceback(error.__traceback__))
                except BaseException as error:
                    future.set_exception(error)


class LoopThread:
    """An event loop apart from the run's, which `sys.exit` in any task would otherwise end."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._is_open = True
        threading.Thread(target=self._work, daemon=True).start()

    async def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, self._loop))

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._stop)

    def _stop(self) -> None:
        self._is_open = False
        self._loop.stop()

    def _work(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop):
            while self._is_open:
                with suppress(SystemExit, KeyboardInterrupt):  # The task that raised it holds it.
                    self._loop.run_forever()
