"""Plays episodes in this process."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from brinkgym.runs.episodes import begin
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.players import Player, RunSpec, make_player
from brinkgym.runs.record import EpisodeRecord, EpisodeResult, EpisodeStatus
from brinkgym_agents.loop import ActiveEpisode, Chat
from brinkgym_agents.protocol import FilteredError
from brinkgym_agents.usage import NO_USAGE, Usage
from brinkgym_envs.core.data import to_json, well_formed
from brinkgym_envs.core.ledger import Kind, Status


class Played(NamedTuple):
    result: EpisodeResult
    line: bytes


class WorkerPool(Protocol):
    """Whoever plays the episodes of some runs, which it knows by number: one worker, or many."""

    async def play(self, run: int, episode: EpisodeId, earlier_usage: Usage) -> Played: ...

    async def close(self) -> None: ...


class Worker:
    def __init__(self, specs: Sequence[RunSpec]) -> None:
        # The cells of a sweep share their agent's player, and so its rate limit.
        self._players: dict[str, Player] = {}
        self._runs = []
        for spec in specs:
            who = to_json([spec.plan.agent, spec.plan.mode, spec.settings])
            if who not in self._players:
                self._players[who] = make_player(spec)
            self._runs.append((spec.plan, self._players[who]))

    async def play(self, run: int, episode: EpisodeId, earlier_usage: Usage) -> Played:
        plan, player = self._runs[run]
        active = begin(plan, episode)
        record = record_of(episode, active, await player.play(active, episode), earlier_usage)
        return Played(record, record.line())

    async def close(self) -> None:
        for player in self._players.values():
            await player.close()


def record_of(
    episode: EpisodeId, active: ActiveEpisode, chat: Chat, earlier_usage: Usage = NO_USAGE
) -> EpisodeRecord:
    status: EpisodeStatus = "graded"
    if chat.fault:
        status = "filtered" if isinstance(chat.fault, FilteredError) else "errored"
    return EpisodeRecord(
        **episode._asdict(),
        status=status,
        verdict=None if chat.fault else active.verdict,
        error=well_formed(str(chat.fault)) if chat.fault else None,
        valid_calls=sum(
            entry.kind is Kind.CALL and entry.status is not Status.MALFORMED
            for entry in active.ledger
        ),
        usage=chat.usage,
        earlier_usage=earlier_usage,
        key=active.key,
        ledger=tuple(active.ledger),
        messages=chat.messages,
    )
