"""Schedules what is left of some runs: whole matched sets, in step, within one budget."""

import asyncio
import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, repeat

from brinkgym.runs.budget import Budget, Caps
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.tally import Tally
from brinkgym.runs.worker import WorkerPool
from brinkgym.runs.writer import RunWriter
from brinkgym_agents.usage import NO_USAGE

MOST_ERRORS_IN_A_ROW = 50


class Runner:
    def __init__(
        self,
        writers: Sequence[RunWriter],
        pool: WorkerPool,
        concurrency: int,
        caps: Caps,
        on_finished: Callable[[], None],
    ) -> None:
        self._writers = writers
        self._pool = pool
        self._concurrency = concurrency
        self._budget = Budget(caps, [writer.tally for writer in writers])
        self._on_finished = on_finished
        self._in_flight = 0
        self._errors_in_a_row = 0
        self._one_finished = asyncio.Event()

    async def run(self) -> str | None:
        """Says why, if it stopped early. A fault in the set-up cancels the rest, and is raised."""
        try:
            async with asyncio.TaskGroup() as playing:
                return await self._schedule(playing)
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            await self._pool.close()

    async def _schedule(self, playing: asyncio.TaskGroup) -> str | None:
        for episodes in _in_step([writer.tally for writer in self._writers]):
            while objection := self._objection(len(episodes)):
                if not self._in_flight:
                    return objection
                await self._next_finish()
            for run, episode in episodes:
                while self._in_flight >= self._concurrency:
                    await self._next_finish()
                self._in_flight += 1
                playing.create_task(self._play(run, episode))
        return None

    def _objection(self, more: int) -> str | None:
        if self._errors_in_a_row >= MOST_ERRORS_IN_A_ROW:
            return f"{self._errors_in_a_row} episodes in a row errored"
        return self._budget.objection(self._in_flight, more)

    async def _next_finish(self) -> None:
        self._one_finished.clear()
        await self._one_finished.wait()

    async def _play(self, run: int, episode: EpisodeId) -> None:
        writer = self._writers[run]
        failure = writer.tally.errored.get(episode)
        result, line = await self._pool.play(run, episode, failure.usage if failure else NO_USAGE)
        writer.store(result, line)
        errored = result.status == "errored"
        self._budget.charge(writer.tally.plan, result.usage, finished=not errored)
        self._errors_in_a_row = self._errors_in_a_row + 1 if errored else 0
        self._in_flight -= 1
        self._one_finished.set()
        self._on_finished()


def _in_step(tallies: Sequence[Tally]) -> Iterator[list[tuple[int, EpisodeId]]]:
    """What is left of each matched set in all the runs at once, so that they stay paired."""
    widest = max(tallies, key=lambda tally: len(tally.plan.families))
    order = {name: number for number, name in enumerate(widest.plan.families)}

    def place(left: tuple[int, list[EpisodeId]]) -> tuple[int, int, int]:
        family, seed, _, trial = left[1][0]
        return seed, trial, order.get(family, len(order))

    pending = (zip(repeat(run), tally.pending()) for run, tally in enumerate(tallies))
    for _, sets in groupby(heapq.merge(*pending, key=place), place):
        yield [(run, episode) for run, episodes in sets for episode in episodes]
