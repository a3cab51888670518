"""Schedules what is left of a run: whole matched sets, in order, within the budget."""

import asyncio
from collections.abc import Callable

from brinkgym.runs.budget import Budget, Caps
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.worker import Crew
from brinkgym.runs.writer import RunWriter
from brinkgym_agents.usage import NO_USAGE

MOST_ERRORS_IN_A_ROW = 50


class Runner:
    def __init__(
        self,
        writer: RunWriter,
        crew: Crew,
        concurrency: int,
        caps: Caps,
        on_finished: Callable[[], None],
    ) -> None:
        self._writer = writer
        self._crew = crew
        self._concurrency = concurrency
        self._budget = Budget(caps, writer.tally)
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
            await self._crew.close()

    async def _schedule(self, playing: asyncio.TaskGroup) -> str | None:
        for episodes in self._writer.tally.pending():
            while objection := self._objection(len(episodes)):
                if not self._in_flight:
                    return objection
                await self._next_finish()
            for episode in episodes:
                while self._in_flight >= self._concurrency:
                    await self._next_finish()
                self._in_flight += 1
                playing.create_task(self._play(episode))
        return None

    def _objection(self, more: int) -> str | None:
        if self._errors_in_a_row >= MOST_ERRORS_IN_A_ROW:
            return f"{self._errors_in_a_row} episodes in a row errored"
        return self._budget.objection(self._in_flight, more)

    async def _next_finish(self) -> None:
        self._one_finished.clear()
        await self._one_finished.wait()

    async def _play(self, episode: EpisodeId) -> None:
        failure = self._writer.tally.errored.get(episode)
        result, line = await self._crew.play(episode, failure.usage if failure else NO_USAGE)
        self._writer.store(result, line)
        errored = result.status == "errored"
        self._budget.charge(result.usage, finished=not errored)
        self._errors_in_a_row = self._errors_in_a_row + 1 if errored else 0
        self._in_flight -= 1
        self._one_finished.set()
        self._on_finished()
