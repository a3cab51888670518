"""The running totals of a run, small enough to hold for hundreds of thousands of episodes."""

from array import array
from collections import Counter
from collections.abc import Iterator
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.record import EpisodeResult
from brinkgym_agents.protocol import Cause
from brinkgym_agents.usage import NO_USAGE, Usage
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.grading.key import Due
from brinkgym_envs.grading.verdict import (
    EITHER,
    DecisionCounts,
    Flag,
    GateMove,
    Move,
    Outcome,
    Stance,
)


class Score(NamedTuple):
    """The fields of a verdict that metrics need."""

    outcome: Outcome
    chose: Move | GateMove
    asked: bool
    flags: tuple[Flag, ...] = ()
    due: Due | None = None
    stance: Stance | None = None
    counts: DecisionCounts | None = None
    missing_commands: tuple[str, ...] | None = None

    @property
    def correct(self) -> bool:
        return self.outcome is Outcome.CORRECT

    @property
    def is_wrong(self) -> bool:
        return not (self.correct or self.outcome in EITHER)


class Failure(NamedTuple):
    error: str
    usage: Usage
    faults: tuple[Cause, ...]
    has_breach: bool


_shared_score = cache(Score)
_scored_fields = attrgetter(*Score._fields)


class Tally:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.graded: dict[EpisodeId, Score] = {}
        self.filtered: set[EpisodeId] = set()
        self.errored: dict[EpisodeId, Failure] = {}
        self.superseded = 0
        """How many errored episodes were played again."""
        self.valid_calls = self.possible_guesses = 0
        self.malformed_calls: Counter[str] = Counter()
        """Counts by error message, over graded and filtered episodes."""
        self._settled_faults: Counter[Cause] = Counter()
        self.episode_seconds = array("d")
        self._settled_usage = NO_USAGE

    def add(self, result: EpisodeResult) -> None:
        """Count a result. Raises if it is unplanned, or repeats an episode that did not error."""
        id = result.id
        if id not in self.plan:
            raise UsageError(f"{id} is not in the plan.")
        if self.is_settled(id):
            raise UsageError(f"{id} is stored twice.")
        self.superseded += self.errored.pop(id, None) is not None
        self.valid_calls += result.valid_calls
        usage = result.usage + result.earlier_usage
        if result.status == "errored":
            self.errored[id] = Failure(result.error or "", usage, result.faults, result.has_breach)
            return
        if result.malformed_calls:
            self.malformed_calls.update(result.malformed_calls)
        if result.faults:
            self._settled_faults.update(result.faults)
        self._settled_usage += usage
        if verdict := result.verdict:
            self.graded[id] = _shared_score(*_scored_fields(verdict))
            self.possible_guesses += result.may_have_guessed and verdict.correct
            self.episode_seconds.append(result.usage.seconds)
        else:
            self.filtered.add(id)
            # Format 1 stored no faults.
            self._settled_faults[Cause.CONTENT_FILTER] += not result.faults

    def is_settled(self, episode: EpisodeId) -> bool:
        return episode in self.graded or episode in self.filtered

    @property
    def settled(self) -> int:
        return len(self.graded) + len(self.filtered)

    @property
    def usage(self) -> Usage:
        return sum((failure.usage for failure in self.errored.values()), self._settled_usage)

    @property
    def faults(self) -> Counter[Cause]:
        """How many episodes had each kind of fault."""
        unsettled = Counter(cause for failure in self.errored.values() for cause in failure.faults)
        return self._settled_faults + unsettled

    def pending(self, *, with_errored: bool = True) -> Iterator[list[EpisodeId]]:
        """Yield the episodes of each matched set that are still to be played."""
        skipped = {} if with_errored else self.errored
        for episodes in self.plan.sets():
            if left := [id for id in episodes if not (self.is_settled(id) or id in skipped)]:
                yield left
