"""Schedules the remaining episodes of one or more runs, set by set, under a shared budget."""

import asyncio
import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, groupby, repeat, zip_longest

from brinkgym.runs.budget import Budget, Caps
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.tally import Tally
from brinkgym.runs.worker import WorkerPool
from brinkgym.runs.writer import RunWriter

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
        """Play the remaining episodes. Return the reason for stopping early, or None.

        A set-up error cancels the other episodes, and is raised.
        """
        try:
            async with asyncio.TaskGroup() as playing:
                return await self._schedule(playing)
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            for run, played in await self._pool.close():
                with suppress(OSError):  # If it cannot be stored, the episode restarts on resuming.
                    self._writers[run].store(*played)

    async def _schedule(self, playing: asyncio.TaskGroup) -> str | None:
        # Retry errored episodes last, so that any that always fail cannot block the unplayed ones.
        new = _unplayed_sets([writer.tally for writer in self._writers])
        errored = [writer.errored_lines() for writer in self._writers]
        for episodes in chain(new, _errored_episodes(errored)):
            while objection := self._objection(len(episodes)):
                if not self._in_flight:
                    return objection
                await self._next_finish()
            for run, episode in episodes:
                while self._in_flight >= self._concurrency:
                    await self._next_finish()
                self._in_flight += 1
                playing.create_task(self._play(run, episode, errored[run].pop(episode, None)))
        return None

    def _objection(self, more: int) -> str | None:
        if self._errors_in_a_row >= MOST_ERRORS_IN_A_ROW:
            return f"{self._errors_in_a_row} episodes in a row errored"
        return self._budget.objection(self._in_flight, more)

    async def _next_finish(self) -> None:
        self._one_finished.clear()
        await self._one_finished.wait()

    async def _play(self, run: int, episode: EpisodeId, earlier: bytes | None) -> None:
        writer = self._writers[run]
        result, line = await self._pool.play(run, episode, earlier)
        writer.store(result, line)
        errored = result.status == "errored"
        self._budget.charge(writer.tally.plan, result.usage, errored=errored)
        self._errors_in_a_row = self._errors_in_a_row + 1 if errored else 0
        self._in_flight -= 1
        self._one_finished.set()
        self._on_finished()


def _unplayed_sets(tallies: Sequence[Tally]) -> Iterator[list[tuple[int, EpisodeId]]]:
    """Yield each matched set's unplayed episodes from all runs at once, to keep the runs paired."""
    widest = max(tallies, key=lambda tally: len(tally.plan.families))
    order = {name: number for number, name in enumerate(widest.plan.families)}

    def place(left: tuple[int, list[EpisodeId]]) -> tuple[int, int, int]:
        family, seed, _, trial = left[1][0]
        return seed, trial, order.get(family, len(order))

    pending = (
        zip(repeat(run), tally.pending(with_errored=False)) for run, tally in enumerate(tallies)
    )
    for _, sets in groupby(heapq.merge(*pending, key=place), place):
        yield [(run, episode) for run, episodes in sets for episode in episodes]


def _errored_episodes(
    errored: Sequence[Mapping[EpisodeId, bytes]],
) -> list[list[tuple[int, EpisodeId]]]:
    """Return errored episodes one per batch, alternating between runs, oldest first in each."""
    runs = ([(run, episode) for episode in episodes] for run, episodes in enumerate(errored))
    return [[one] for one in chain.from_iterable(zip_longest(*runs)) if one]
