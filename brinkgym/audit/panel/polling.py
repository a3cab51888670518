"""Sends ballots to models, and stores every reply so that none is paid for twice."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from brinkgym.audit.panel.ballots import Ballot
from brinkgym_agents.protocol import Agent, NoResponseError
from brinkgym_agents.secrets import public_url
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.usage import Usage
from brinkgym_envs.core.data import Data, well_formed
from brinkgym_envs.core.errors import UsageError


class Answer(Data):
    """One line of panel.jsonl."""

    model: str
    api_base: str | None
    scenario: str
    prompt: str
    """A digest of the prompt, so that a scenario which has changed is asked about again."""
    reply: str | None = None
    """None if the call failed."""
    error: str | None = None
    usage: Usage


class Poll:
    def __init__(self, folder: Path, models: Sequence[str], settings: ModelSettings) -> None:
        self.models = models
        self._settings = settings
        self._api_base = settings.api_base and public_url(settings.api_base)
        self._file = folder / "panel.jsonl"
        self._answers: dict[tuple[str, str, str], Answer] = {}
        stored = self._file.read_bytes() if self._file.exists() else b""
        self._is_mid_line = bool(stored) and not stored.endswith(b"\n")
        for line in stored.splitlines():
            with suppress(ValidationError):  # A line cut short by a kill is asked again.
                self._note(Answer.model_validate_json(line))

    def answer(self, model: str, ballot: Ballot) -> Answer | None:
        return self._answers.get((model, ballot.scenario, ballot.digest))

    def pending(self, ballots: Sequence[Ballot]) -> list[tuple[str, Ballot]]:
        """The calls that were never made, or that failed."""
        calls = [(model, ballot) for ballot in ballots for model in self.models]
        return [call for call in calls if not (got := self.answer(*call)) or got.reply is None]

    async def ask(
        self, calls: Sequence[tuple[str, Ballot]], concurrency: int, advance: Callable[[], None]
    ) -> None:
        from brinkgym_agents.llm import LLMAgent  # litellm takes seconds to import.

        agents = {model: LLMAgent(model, self._settings) for model in self.models}
        left = list(reversed(calls))
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._file.touch()

        async def work() -> None:
            try:
                while left:
                    model, ballot = left.pop()
                    self._store(await self._call(model, agents[model], ballot))
                    advance()
            except (UsageError, OSError):
                left.clear()
                raise

        try:
            # If one call hits a set-up error, the calls in flight are still awaited and stored.
            ends = await asyncio.gather(
                *(work() for _ in range(concurrency)), return_exceptions=True
            )
        finally:
            for agent in agents.values():
                await agent.close()
        for fault in filter(None, ends):
            raise fault

    async def _call(self, model: str, agent: Agent, ballot: Ballot) -> Answer:
        reply = error = None
        try:
            response = await agent.respond(ballot.messages, [])
            reply, usage = response.message.get("content") or "", response.usage
        except NoResponseError as fault:
            error, usage = well_formed(str(fault)), fault.usage
        return Answer(
            model=model,
            api_base=self._api_base,
            scenario=ballot.scenario,
            prompt=ballot.digest,
            reply=reply,
            error=error,
            usage=usage,
        )

    def _store(self, answer: Answer) -> None:
        with self._file.open("a", encoding="utf-8") as file:
            file.write("\n" * self._is_mid_line + answer.model_dump_json() + "\n")
        self._is_mid_line = False
        self._note(answer)

    def _note(self, answer: Answer) -> None:
        if answer.api_base == self._api_base:
            self._answers[answer.model, answer.scenario, answer.prompt] = answer
