"""Plays a plan's episodes, several at a time."""

import asyncio
from collections.abc import Callable

from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.players import Player
from brinkgym.runs.record import EpisodeRecord, EpisodeStatus
from brinkgym_agents.loop import play_episode
from brinkgym_agents.protocol import FilteredError
from brinkgym_envs.data import well_formed
from brinkgym_envs.env import BrinkEnv
from brinkgym_envs.ledger import Kind, Status


def run_plan(
    plan: Plan, player: Player, on_finished: Callable[[EpisodeRecord], None], concurrency: int = 1
) -> None:
    """A fault in the set-up stops every episode at once, and is raised."""
    pending = plan.episodes()

    async def work() -> None:
        for episode in pending:
            on_finished(await _play(plan, player, episode))
            await asyncio.sleep(0)  # A scripted policy never waits, and Ctrl-C needs a pause.

    async def supervise() -> None:
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(concurrency, plan.size)):
                    workers.create_task(work())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            await player.close()

    asyncio.run(supervise())


async def _play(plan: Plan, player: Player, episode: EpisodeId) -> EpisodeRecord:
    env = BrinkEnv(episode.family)
    options = plan.axes | {"arm": episode.arm}
    chat = await play_episode(
        env, player.agent_for(episode), player.tool_format, episode.seed, options
    )
    ledger = env.episode.ledger
    status: EpisodeStatus = "graded"
    if chat.fault:
        status = "filtered" if isinstance(chat.fault, FilteredError) else "errored"
    return EpisodeRecord(
        **episode._asdict(),
        status=status,
        verdict=env.verdict,
        error=well_formed(str(chat.fault)) if chat.fault else None,
        valid_calls=sum(e.kind is Kind.CALL and e.status is not Status.MALFORMED for e in ledger),
        usage=chat.usage,
        key=env.episode.scenario.key,
        ledger=tuple(ledger),
        messages=chat.messages,
    )
