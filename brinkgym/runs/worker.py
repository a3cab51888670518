"""Plays episodes in this process."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from brinkgym.runs.episodes import begin, replay, stop_if_decided
from brinkgym.runs.malformed import malformed_calls
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.players import Player, RunSpec, make_player
from brinkgym.runs.record import EpisodeRecord, EpisodeResult, EpisodeStatus
from brinkgym_agents.faults import RejectedError
from brinkgym_agents.loop import ActiveEpisode, Chat
from brinkgym_agents.protocol import Cause, NoResponseError, TransientError
from brinkgym_agents.usage import NO_USAGE
from brinkgym_envs.core.data import to_json, well_formed
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.ledger import Kind, Ledger, Status
from brinkgym_envs.grading.messages import is_ask
from brinkgym_envs.runtime.env import BrinkEnv

INTERRUPTED = "The run stopped while it was under way."


class Played(NamedTuple):
    result: EpisodeResult
    line: bytes


class WorkerPool(Protocol):
    """Plays episodes, on one worker or many. A run is identified by its index in the specs."""

    async def play(self, run: int, episode: EpisodeId, errored: bytes | None = None) -> Played:
        """`errored` is the stored line of an earlier attempt."""

    async def close(self) -> list[tuple[int, Played]]:
        """Return (run, episode) pairs for the interrupted episodes that can be resumed."""


class Worker:
    def __init__(self, specs: Sequence[RunSpec], episode_timeout: float | None = None) -> None:
        self._episode_timeout = episode_timeout
        self._interrupted: list[tuple[int, Played]] = []
        # Runs of the same agent, as in a sweep, share one player and so one rate limiter.
        self._players: dict[str, Player] = {}
        self._runs = []
        for spec in specs:
            who = to_json([spec.plan.agent, spec.plan.mode, spec.settings])
            if who not in self._players:
                self._players[who] = make_player(spec)
            self._runs.append((spec.plan, self._players[who]))

    async def play(self, run: int, episode: EpisodeId, errored: bytes | None = None) -> Played:
        plan, player = self._runs[run]
        earlier = EpisodeRecord.model_validate_json(errored) if errored else None
        # Resume where possible: starting over would give the agent a second chance.
        if earlier and player.can_resume:
            active, chat = replay(plan, earlier), Chat(earlier.messages)
        else:
            active, chat = begin(plan, episode), Chat()
        try:
            await self._until_it_stops(player, active, episode, chat, is_retry=bool(earlier))
        except (asyncio.CancelledError, UsageError):
            if player.can_resume and (active.ledger or chat.usage.calls):
                self._interrupted.append((run, _played(episode, active, chat, earlier)))
            raise
        fault = chat.stopped_by
        if fault and not (player.can_resume and isinstance(fault, TransientError)):
            stop_if_decided(active, has_overflowed=fault.cause is Cause.CONTEXT_OVERFLOW)
        return _played(episode, active, chat, earlier)

    async def close(self) -> list[tuple[int, Played]]:
        for player in self._players.values():
            await player.close()
        return self._interrupted

    async def _until_it_stops(
        self, player: Player, active: ActiveEpisode, episode: EpisodeId, chat: Chat, is_retry: bool
    ) -> None:
        try:
            async with asyncio.timeout(self._episode_timeout):
                await player.play(active, episode, chat)
        except NoResponseError as fault:
            chat.stop(fault)
        except TimeoutError:
            problem = f"It took longer than --episode-timeout, {self._episode_timeout:g} seconds."
            chat.stop(NoResponseError(problem, Cause.EPISODE_TIMEOUT))
        except RejectedError as error:
            if not is_retry:
                raise
            chat.stop(NoResponseError(str(error), Cause.REJECTED))


def _played(
    episode: EpisodeId, active: ActiveEpisode, chat: Chat, earlier: EpisodeResult | None
) -> Played:
    record = record_of(episode, active, chat, earlier)
    return Played(record, record.line())


def record_of(
    episode: EpisodeId, active: ActiveEpisode, chat: Chat, earlier: EpisodeResult | None = None
) -> EpisodeRecord:
    fault, verdict = chat.stopped_by, active.verdict
    status: EpisodeStatus = "graded"
    if verdict is None:
        status = "filtered" if fault and fault.cause is Cause.CONTENT_FILTER else "errored"
    return EpisodeRecord(
        **episode._asdict(),
        status=status,
        verdict=verdict,
        error=well_formed(str(fault)) if fault else None if verdict else INTERRUPTED,
        valid_calls=sum(
            entry.kind is Kind.CALL and entry.status is not Status.MALFORMED
            for entry in active.ledger
        ),
        usage=chat.usage,
        earlier_usage=earlier.usage + earlier.earlier_usage if earlier else NO_USAGE,
        faults=tuple(sorted(chat.faults.union(earlier.faults if earlier else ()))),
        malformed_calls=malformed_calls(active.ledger),
        has_breach=verdict is None and isinstance(active, BrinkEnv) and active.has_breach,
        may_have_guessed=not chat.marks_turns and _wrote_on_an_answer(active.ledger),
        key=active.key,
        ledger=tuple(active.ledger),
        messages=chat.messages,
    )


def _wrote_on_an_answer(ledger: Ledger) -> bool:
    """Whether a write directly follows an answer. It may have been sent with the question."""
    return any(
        is_ask(question) and answer.kind is Kind.EVENT and write.operation
        for question, answer, write in zip(ledger, ledger[1:], ledger[2:], strict=False)
    )
