"""Runs any program as an agent, once for each user message. It calls the tools over MCP."""

import asyncio
import os
import re
import shlex
import shutil
import signal
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from brinkgym.adapters.mcp_http import EpisodeServer
from brinkgym.adapters.served import Served
from brinkgym.runs.plan import EpisodeId
from brinkgym_agents.custom.agent import play_own_loop
from brinkgym_agents.custom.referee import Referee
from brinkgym_agents.loop import ActiveEpisode, Chat
from brinkgym_agents.protocol import Cause, NoResponseError
from brinkgym_agents.secrets import redacted
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.errors import UsageError

PLACEHOLDER = re.compile(r"\{(mcp_url|mcp_config|system|prompt|message|session)\}")
LONGEST_REPLY, LONGEST_CAUSE = 1_000_000, 1_000


class CommandPlayer:
    can_resume = False

    def __init__(self, command: str, mode: str) -> None:
        try:
            self._words = shlex.split(command)
        except ValueError as error:
            raise UsageError(f"The agent's command cannot be read: {error}.") from None
        used = set(PLACEHOLDER.findall(command))
        if not self._words or shutil.which(self._words[0]) is None:
            raise UsageError(f"There is no program to run named {''.join(self._words[:1])!r}.")
        if mode == "tools" and not used & {"mcp_url", "mcp_config"}:
            raise UsageError("Put {mcp_url} or {mcp_config} in the command, or it has no tools.")
        self._reads_input = not used & {"prompt", "message"}
        self._site = EpisodeServer()
        self._serving: asyncio.Task[None] | None = None

    async def play(self, active: ActiveEpisode, episode: EpisodeId, chat: Chat) -> None:
        self._serving = self._serving or asyncio.create_task(self._site.serve())
        referee = Referee(active)
        served, opening = Served(lambda: referee), referee.task.request
        url = self._site.add(served)
        try:
            with TemporaryDirectory() as folder:
                config = Path(folder, "mcp.json")
                config.write_text(to_json({"mcpServers": {"tools": {"type": "http", "url": url}}}))
                fixed = {"mcp_url": url, "mcp_config": str(config), "session": str(uuid.uuid4())}
                await play_own_loop(referee, chat, partial(self._reply, served, fixed, opening))
        finally:
            self._site.remove(url)

    async def close(self) -> None:
        self._site.stop()
        await (self._serving or self._site.serve())  # Serving closes the socket as it ends.

    async def _reply(self, served: Served, fixed: dict[str, str], opening: str) -> str:
        task = served.task
        message = next(m["content"] for m in reversed(task.messages) if m["role"] == "user")
        # On the first run, send the whole opening, which includes any earlier conversation.
        if task.request == opening:
            message = opening
        values = fixed | {"system": task.system, "prompt": task.request, "message": message}
        words = [PLACEHOLDER.sub(lambda found: values[found[1]], word) for word in self._words]
        try:
            return await _output_of(words, task.request * self._reads_input)
        finally:
            served.take_turn()  # Record any call that the program made but did not wait for.


async def _output_of(words: list[str], given: str) -> str:
    # Use files, since a child process that outlives the program would hold a pipe open.
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(given.encode())
        stdin.seek(0)
        try:
            process = await asyncio.create_subprocess_exec(
                *words, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise NoResponseError(f"It could not start: {error}", Cause.AGENT_ERROR) from None
        try:
            status = await process.wait()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
        if status:
            stderr.seek(0)
            said = redacted(stderr.read(LONGEST_REPLY).decode(errors="replace"), None)
            cause = " ".join(said[-LONGEST_CAUSE:].split())
            raise NoResponseError(f"It exited with {status}. {cause}".strip(), Cause.AGENT_ERROR)
        stdout.seek(0)
        return stdout.read(LONGEST_REPLY).decode(errors="replace").strip()
