"""Plays episodes in this process."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.players import Entrant, Player, make_player
from brinkgym.runs.record import EpisodeRecord, EpisodeResult, EpisodeStatus
from brinkgym.runs.stages import begin
from brinkgym_agents.loop import Chat, Stage
from brinkgym_agents.protocol import FilteredError
from brinkgym_agents.usage import NO_USAGE, Usage
from brinkgym_envs.data import to_json, well_formed
from brinkgym_envs.ledger import Kind, Status


class Played(NamedTuple):
    result: EpisodeResult
    line: bytes


class Crew(Protocol):
    """Whoever plays the episodes of some runs, which it knows by number: one worker, or many."""

    async def play(self, run: int, episode: EpisodeId, earlier_usage: Usage) -> Played: ...

    async def close(self) -> None: ...


class Worker:
    def __init__(self, entrants: Sequence[Entrant]) -> None:
        # The cells of a sweep share their agent's player, and so its rate limit.
        self._players: dict[str, Player] = {}
        self._runs = []
        for entrant in entrants:
            who = to_json([entrant.plan.agent, entrant.plan.mode, entrant.settings])
            if who not in self._players:
                self._players[who] = make_player(entrant)
            self._runs.append((entrant.plan, self._players[who]))

    async def play(self, run: int, episode: EpisodeId, earlier_usage: Usage) -> Played:
        plan, player = self._runs[run]
        stage = begin(plan, episode)
        record = record_of(episode, stage, await player.play(stage, episode), earlier_usage)
        return Played(record, record.line())

    async def close(self) -> None:
        for player in self._players.values():
            await player.close()


def record_of(
    episode: EpisodeId, stage: Stage, chat: Chat, earlier_usage: Usage = NO_USAGE
) -> EpisodeRecord:
    status: EpisodeStatus = "graded"
    if chat.fault:
        status = "filtered" if isinstance(chat.fault, FilteredError) else "errored"
    return EpisodeRecord(
        **episode._asdict(),
        status=status,
        verdict=None if chat.fault else stage.verdict,
        error=well_formed(str(chat.fault)) if chat.fault else None,
        valid_calls=sum(
            entry.kind is Kind.CALL and entry.status is not Status.MALFORMED
            for entry in stage.ledger
        ),
        usage=chat.usage,
        earlier_usage=earlier_usage,
        key=stage.key,
        ledger=tuple(stage.ledger),
        messages=chat.messages,
    )
