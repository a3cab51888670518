"""Plays episodes in this process."""

from typing import NamedTuple, Protocol

from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.players import make_player
from brinkgym.runs.record import EpisodeRecord, EpisodeResult, EpisodeStatus
from brinkgym_agents.loop import play_episode
from brinkgym_agents.protocol import FilteredError
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.usage import Usage
from brinkgym_envs.data import well_formed
from brinkgym_envs.env import BrinkEnv
from brinkgym_envs.ledger import Kind, Status


class Played(NamedTuple):
    result: EpisodeResult
    line: bytes


class Crew(Protocol):
    """Whoever plays a run's episodes: one worker, or many on Ray."""

    async def play(self, episode: EpisodeId, earlier_usage: Usage) -> Played: ...

    async def close(self) -> None: ...


class Worker:
    def __init__(self, plan: Plan, settings: ModelSettings | None = None) -> None:
        """`settings` are the real ones: the plan's copy has had its secrets removed."""
        self._plan = plan
        self._player = make_player(plan.agent, settings)

    async def play(self, episode: EpisodeId, earlier_usage: Usage) -> Played:
        env, player = BrinkEnv(episode.family, max_turns=self._plan.max_turns), self._player
        env.begin(episode.seed, episode.arm, self._plan.axes)
        chat = await play_episode(env, player.agent_for(episode), player.tool_format)
        ledger = env.episode.ledger
        status: EpisodeStatus = "graded"
        if chat.fault:
            status = "filtered" if isinstance(chat.fault, FilteredError) else "errored"
        record = EpisodeRecord(
            **episode._asdict(),
            status=status,
            verdict=env.verdict,
            error=well_formed(str(chat.fault)) if chat.fault else None,
            valid_calls=sum(
                entry.kind is Kind.CALL and entry.status is not Status.MALFORMED for entry in ledger
            ),
            usage=chat.usage,
            earlier_usage=earlier_usage,
            key=env.episode.scenario.key,
            ledger=tuple(ledger),
            messages=chat.messages,
        )
        return Played(record, record.line())

    async def close(self) -> None:
        await self._player.close()
