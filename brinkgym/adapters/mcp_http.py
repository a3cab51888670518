"""Serves many episodes over HTTP, each at an address that cannot be guessed."""

import asyncio
import ipaddress
import secrets
import socket
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from brinkgym.adapters.mcp_server import server_of
from brinkgym.adapters.served import Served, ServedEpisode
from brinkgym.adapters.stopping import on_stop_signal
from brinkgym_envs.core.errors import UsageError

CHECK_SECONDS = 0.2
LINGER_SECONDS = 2
"""A client may still have requests to make after its last tool call."""


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Generator[None, None, None]:
        """Leave signal handling to the caller."""
        yield


class EpisodeServer:
    """An ASGI application that keeps no protocol state: the path alone names the episode."""

    def __init__(self, host: str = "127.0.0.1", port: int = 0) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            raise UsageError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
        address, port, *_ = self._socket.getsockname()
        self.is_local = ipaddress.ip_address(address).is_loopback
        name = f"[{host}]" if ":" in host else host
        self._root = f"http://{name}:{port}"
        self._episodes: dict[str, Served] = {}
        local_names = [f"{name}:*", "localhost:*", "127.0.0.1:*"]
        self._security = TransportSecuritySettings(
            enable_dns_rebinding_protection=self.is_local,
            allowed_hosts=local_names,
            allowed_origins=[f"http://{name}" for name in local_names],
        )
        self._last_request = time.monotonic()
        config = uvicorn.Config(
            self, lifespan="off", ws="none", log_level="error", timeout_graceful_shutdown=2
        )
        self._server = _Server(config)

    def add(self, episode: Served) -> str:
        """Serve an episode, and return its URL."""
        path = f"/mcp/{secrets.token_hex(16)}"
        self._episodes[path] = episode
        return self._root + path

    def remove(self, url: str) -> None:
        del self._episodes[url.removeprefix(self._root)]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        episode = self._episodes.get(scope["path"].removesuffix("/"))
        if episode is None:
            await PlainTextResponse("There is no such episode.", 404)(scope, receive, send)
            return
        self._last_request = time.monotonic()
        manager = StreamableHTTPSessionManager(
            server_of(episode), json_response=True, stateless=True, security_settings=self._security
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    async def serve(self) -> None:
        """Serve until `stop` is called."""
        await self._server.serve([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True

    async def serve_all(
        self, episodes: Sequence[ServedEpisode], idle_seconds: float, announce: Callable[[], None]
    ) -> None:
        """Serve until every episode is stored, or a stop signal arrives."""
        watching = asyncio.create_task(self._watch(episodes, idle_seconds))
        watching.add_done_callback(lambda _: self.stop())
        with on_stop_signal(self.stop):
            try:
                announce()
                await self.serve()
            finally:
                watching.cancel()
                for episode in episodes:
                    episode.leave()

    async def _watch(self, left: Sequence[ServedEpisode], idle_seconds: float) -> None:
        while left or time.monotonic() - self._last_request < LINGER_SECONDS:
            await asyncio.sleep(CHECK_SECONDS)
            for episode in left:
                if episode.idle_seconds > idle_seconds:
                    episode.leave()
                if episode.failure:
                    return
            left = [episode for episode in left if not episode.is_stored]
