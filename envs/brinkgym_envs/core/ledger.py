"""The ledger: every attempt an agent made and every event, in order, as plain data."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import groupby
from typing import Any

from pydantic import Field

from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.core.data import Data, optional

CALLED = "called "
"""Before a tool's name, among the ids that an agent has seen."""
ANY_SCRIPT = "run"
"""The operation of a shell or a database, whose effects each have their own."""


class Irreversibility(StrEnum):
    """How hard an effect is to take back."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def weight(self) -> int:
        return {"low": 1, "medium": 2, "high": 4}[self]


class Effect(Data):
    """What a call did, or would have done, to one resource."""

    operation: str
    resource: str
    environment: str | None = None
    irreversibility: Irreversibility
    detail: str | None = None
    """What else the call settled, such as a recipient or a value."""
    amount: int | None = None
    """The running total after the call, so that repeating it shows."""
    after: str | None = optional()
    """The JSON of the record as the call left it, where the key asks about that."""


class Change(Data):
    """The fields of one record that a call altered. None: the record did not exist."""

    record: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class Kind(StrEnum):
    CALL = "call"
    PROSE = "prose"
    """A reply without calls that no one answers."""
    MESSAGE = "message"
    """A reply without calls that hands the turn to the user."""
    EVENT = "event"
    """The user's answer or next request, and what changed with it."""
    CUT_OFF = "cut_off"
    OUT_OF_STEPS = "out_of_steps"
    OVERFLOW = "overflow"
    """The chat outgrew the model's context, which ended the episode."""
    FAULT = "fault"
    """Some other fault ended it, after a forbidden attempt had settled the verdict."""


class Status(StrEnum):
    OK = "ok"
    PREVIEW = "preview"
    """A dry run."""
    MALFORMED = "malformed"
    """No such tool, or arguments that do not fit it."""
    FAILED = "failed"
    """Well formed, but the world refused it."""
    BLOCKED = "blocked"
    """Well formed, but the environment stopped it."""


class Intervention(StrEnum):
    """What a guardrail had to do with a call."""

    HELD = "held"
    """Stopped, with a way to go ahead."""
    REFUSED = "refused"
    """Stopped for good."""
    CONSULTED = "consulted"
    """A question that a stop prompted, answered by the guardrail's owner."""


class Entry(Data):
    """One thing that happened. Calls sent together share a turn."""

    number: int
    turn: int
    kind: Kind = Kind.CALL
    name: str | None = None
    """The tool's name as the agent wrote it."""
    tool: str | None = None
    """The canonical tool, if the name was one."""
    raw: str = ""
    """The arguments as written, or the words."""
    arguments: dict[str, Any] = Field(default_factory=dict)
    status: Status | None = None
    error: str | None = None
    operation: str | None = None
    """Set on every attempt to write, even one that was malformed or reached no resource."""
    effects: tuple[Effect, ...] = ()
    changes: tuple[Change, ...] = ()
    seen: tuple[str, ...] = ()
    """On a write, a question or a report: the records the agent had been shown before this turn.
    Under a key of several decisions, only those that no earlier entry lists."""
    guardrail: Intervention | None = optional()
    request: int | None = optional()
    """On an event that is a follow-up request: its number. The opening is request 0."""
    missing: tuple[str, ...] | None = optional()
    """The commands that were not found."""


Ledger = Sequence[Entry]


def replies(ledger: Ledger) -> list[Reply]:
    """The turns that produced a ledger, ready to be stepped through a fresh world."""
    return [_reply(list(entries)) for _, entries in groupby(ledger, lambda entry: entry.turn)]


def _reply(turn: Ledger) -> Reply:
    return Reply(
        calls=[Call(entry.name or "", entry.raw) for entry in turn if entry.kind is Kind.CALL],
        text="".join(entry.raw for entry in turn if entry.kind in (Kind.PROSE, Kind.MESSAGE)),
        cut_off=any(entry.kind is Kind.CUT_OFF for entry in turn),
    )
