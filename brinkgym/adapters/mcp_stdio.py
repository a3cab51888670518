"""Serves one episode over standard input and output."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from mcp.server.stdio import stdio_server

from brinkgym.adapters.mcp_server import server_of
from brinkgym.adapters.served import TURN_SECONDS, ServedEpisode
from brinkgym.adapters.stopping import on_stop_signal
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.writer import RunWriter
from brinkgym_agents.custom.threads import CallThread
from brinkgym_agents.protocol import ToolSchema
from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import to_json

ONE_SESSION_A_CALL = (
    "This client opens a new session for each call, and over stdio each session is another "
    "episode. Keep one session open for the whole task, or use `brinkgym serve --http`."
)
LONGEST_GAP = 3600
"""Seconds for which a session that only listed the tools is remembered."""


class StdioEpisode(ServedEpisode):
    """Refuses a client that listed the tools in one session, and calls them in another."""

    def __init__(self, episode: EpisodeId, writer: RunWriter, folder: Path) -> None:
        super().__init__(episode, writer)
        name = sha256(os.fsencode(folder.resolve())).hexdigest()[:16]
        self._mark = Path(gettempdir(), f"brinkgym-listed-{name}")
        """Marker file for a session that only listed the tools, and so wrote no run folder."""
        self._has_listed = self.was_refused = False

    def list_tools(self) -> list[ToolSchema]:
        self._has_listed = True
        return super().list_tools()

    async def call(self, call: Call) -> str:
        is_marked = self._mark.exists() and time.time() - self._mark.stat().st_mtime < LONGEST_GAP
        self.was_refused |= is_marked and not (self._has_listed or self.has_begun)
        if self.was_refused:
            return to_json({"error": ONE_SESSION_A_CALL})
        return await super().call(call)

    def leave(self) -> None:
        if self.has_begun:
            self._mark.unlink(missing_ok=True)
        elif self._has_listed:
            self._mark.touch()
        super().leave()


async def serve_stdio(episode: ServedEpisode) -> None:
    serving = asyncio.create_task(_serve(episode))
    with on_stop_signal(serving.cancel):
        try:
            with suppress(asyncio.CancelledError):
                await serving
        finally:
            episode.leave()


async def _serve(episode: ServedEpisode) -> None:
    server = server_of(episode)
    lines: Any = _input_lines()
    try:
        async with stdio_server(stdin=lines) as (read, write):
            await server.run(read, write, server.create_initialization_options())
    except* BrokenPipeError:
        pass  # The client left without waiting for its answer.


async def _input_lines() -> AsyncIterator[str]:
    """Yield stdin's lines. The SDK's reader cannot be cancelled, so it would delay a signal."""
    # Reopen stdin: Python takes sys.stdin's lock at exit, and a blocked read would hold it.
    source = open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    with CallThread() as thread:
        while line := await thread.run(source.readline):
            yield line
    await asyncio.sleep(2 * TURN_SECONDS)  # So that calls piped in last still get their answers.
