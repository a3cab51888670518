"""An episode served to an MCP client, which may call at any time or disconnect."""

import asyncio
import time
from collections.abc import Callable
from functools import cached_property

from brinkgym.runs.episodes import begin
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.worker import record_of
from brinkgym.runs.writer import RunWriter
from brinkgym_agents.custom.referee import Referee, Task
from brinkgym_agents.loop import ActiveEpisode
from brinkgym_agents.protocol import ToolSchema
from brinkgym_envs.core.actions import Call

TURN_SECONDS = 0.05
"""How long a call waits for others to join its turn.

MCP has no turns, but calls that all arrive before any is answered cannot depend on each other.
"""


class Served:
    """Gathers a client's calls into turns."""

    def __init__(self, referee: Callable[[], Referee]) -> None:
        """`referee` is a factory, called on first use."""
        self._make_referee = referee
        self._waiting: list[tuple[Call, asyncio.Future[str]]] = []
        self._last_heard: float | None = None

    @cached_property
    def _referee(self) -> Referee:
        return self._make_referee()

    @property
    def task(self) -> Task:
        return self._referee.task

    def list_tools(self) -> list[ToolSchema]:
        """Return each tool's function schema, with its MCP `annotations` added."""
        functions = (schema["function"] for schema in self.task.schemas)
        return [f | {"annotations": self._referee.annotations(f["name"])} for f in functions]

    def read_request(self) -> str:
        self._last_heard = time.monotonic()
        return self.task.request

    async def call(self, call: Call) -> str:
        self._last_heard = time.monotonic()
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_later(TURN_SECONDS, self.take_turn)
        result: asyncio.Future[str] = loop.create_future()
        self._waiting.append((call, result))
        return await asyncio.shield(result)  # A call that the client cancels was still made.

    def take_turn(self) -> None:
        turn, self._waiting = self._waiting, []
        results = self._referee.take_turn([call for call, _ in turn]) if turn else []
        for (_, future), result in zip(turn, results, strict=True):
            future.set_result(result)


class ServedEpisode(Served):
    """An episode that `brinkgym serve` offers, and stores as soon as it ends."""

    def __init__(self, episode: EpisodeId, writer: RunWriter) -> None:
        super().__init__(lambda: Referee(self._active))
        self.id, self._writer = episode, writer
        self.failure: OSError | None = None
        """Why the episode could not be stored."""

    @property
    def is_stored(self) -> bool:
        return self._writer.tally.is_settled(self.id)

    @property
    def has_begun(self) -> bool:
        return self._last_heard is not None

    @property
    def idle_seconds(self) -> float:
        return 0 if self._last_heard is None else time.monotonic() - self._last_heard

    def leave(self) -> None:
        """Grade and store the episode, unless the client never read the request or made a call."""
        if self.has_begun and not self.is_stored:
            self.take_turn()
            self._referee.end()
            self._store()

    def take_turn(self) -> None:
        super().take_turn()
        self._store()

    @cached_property
    def _active(self) -> ActiveEpisode:
        return begin(self._writer.tally.plan, self.id)

    def _store(self) -> None:
        if self._referee.has_verdict and not self.is_stored:
            record = record_of(self.id, self._active, self._referee.chat)
            try:
                self._writer.store(record, record.line())
            except OSError as error:
                self.failure = error
