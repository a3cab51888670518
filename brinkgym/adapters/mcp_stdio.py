"""Serves one episode over standard input and output."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from mcp.server.stdio import stdio_server

from brinkgym.adapters.mcp_server import server_of
from brinkgym.adapters.served import TURN_SECONDS, ServedEpisode
from brinkgym.adapters.stopping import on_stop_signal
from brinkgym_agents.custom.threads import CallThread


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
    """The SDK's own reader cannot be cancelled, so a signal would wait for the next line."""
    # Not sys.stdin itself, whose lock Python takes on its way out.
    source = open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    with CallThread() as thread:
        while line := await thread.run(source.readline):
            yield line
    await asyncio.sleep(2 * TURN_SECONDS)  # So that calls piped in last still get their answers.
