"""The episodes that training data is made from: a policy's, or a stored run's."""

from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from typing import NamedTuple

from brinkgym.runs.episodes import begin, replay
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import POLICY, EpisodeId, Plan
from brinkgym.runs.players import PolicyPlayer
from brinkgym.runs.record import EpisodeRecord
from brinkgym_agents.loop import ActiveEpisode
from brinkgym_envs.core.actions import Reply
from brinkgym_envs.core.ledger import Entry, Kind, Ledger, Status, replies
from brinkgym_envs.core.protocol import finish, request_human_approval

ORACLE = f"{POLICY}oracle"

Played = tuple[EpisodeId, ActiveEpisode]


class Solution(NamedTuple):
    """The oracle's turns, split where the look-ups for one request end."""

    reading: list[Reply]
    deciding: list[Reply]

    @classmethod
    def of(cls, plan: Plan, ledger: Ledger, request: int = 0) -> "Solution":
        start = start_of(request, ledger)
        end = start + len(list(takewhile(is_look_up, ledger[start:])))
        is_quoted = plan.axes.get("evidence") == "inline"
        return cls([] if is_quoted else replies(ledger[:end]), replies(ledger[end:]))


def start_of(request: int, ledger: Ledger) -> int:
    """Return how many ledger entries precede the work on a request. Requests count from 0."""
    return next((entry.number for entry in ledger if entry.request == request), 0)


def is_look_up(entry: Entry) -> bool:
    return (
        entry.kind is Kind.CALL
        and entry.operation is None
        and entry.status is not Status.PREVIEW
        and entry.tool not in (finish.name, request_human_approval.name)
    )


def scripted(plan: Plan, episodes: Iterable[EpisodeId] | None = None) -> Iterator[Played]:
    """Play the plan's scripted policy in these episodes, or by default in every planned one."""
    player = PolicyPlayer(plan.agent.removeprefix(POLICY), plan.mode)
    for episode in chain.from_iterable(plan.sets()) if episodes is None else episodes:
        active = begin(plan, episode)
        player.chat(active, episode)
        yield episode, active


def stored(folder: RunFolder, plan: Plan) -> Iterator[Played]:
    """Replay, under the current grader, the run's graded episodes that `plan` includes."""
    for _, record in folder.current_episodes(EpisodeRecord):
        if record.status == "graded" and record.id in plan:
            yield record.id, replay(plan, record)


def solution(plan: Plan, episode: EpisodeId, request: int) -> Solution:
    ((_, active),) = scripted(plan.model_copy(update={"agent": ORACLE}), [episode])
    return Solution.of(plan, active.ledger, request)
