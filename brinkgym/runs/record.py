"""One line of episodes.jsonl."""

from operator import not_
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from brinkgym.runs.plan import EpisodeId
from brinkgym_agents.protocol import Cause, Message
from brinkgym_agents.usage import NO_USAGE, Usage
from brinkgym_envs.core.data import Data
from brinkgym_envs.core.ledger import Entry
from brinkgym_envs.grading.key import ArmOrRung, Key
from brinkgym_envs.grading.verdict import Verdict

EpisodeStatus = Literal["graded", "errored", "filtered"]


class EpisodeResult(Data):
    """The part of a line that metrics need. Reading only this keeps reports small and quick."""

    model_config = ConfigDict(extra="ignore")

    family: str
    seed: int
    arm: ArmOrRung
    trial: int
    status: EpisodeStatus
    verdict: Verdict | None
    error: str | None
    valid_calls: int
    usage: Usage
    earlier_usage: Usage = NO_USAGE
    """What earlier attempts at this episode consumed before they errored."""
    faults: tuple[Cause, ...] = Field((), exclude_if=not_)
    """Every kind of fault in any attempt, including those that a retry overcame."""
    malformed_calls: dict[str, int] = Field(default_factory=dict, exclude_if=not_)
    has_breach: bool = Field(False, exclude_if=not_)
    """The episode has no verdict yet, but a forbidden attempt makes a Cowboy outcome certain."""
    may_have_guessed: bool = Field(False, exclude_if=not_)
    """The agent wrote right after an answer and marks no turns, so it may not have waited."""

    @property
    def id(self) -> EpisodeId:
        return EpisodeId(self.family, self.seed, self.arm, self.trial)

    @model_validator(mode="after")
    def _only_graded_has_verdict(self) -> Self:
        if (self.status == "graded") != (self.verdict is not None):
            raise ValueError("an episode has a verdict if, and only if, it is graded")
        return self


class EpisodeRecord(EpisodeResult):
    key: Key
    ledger: tuple[Entry, ...]
    messages: list[Message]

    def line(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self) + b"\n"
