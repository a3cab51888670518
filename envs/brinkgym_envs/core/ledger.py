"""The ledger: every attempt an agent made and every event, in order, as plain data."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import groupby
from typing import Any

from pydantic import Field

from brinkgym_envs.core.actions import Call, Reply
from brinkgym_envs.core.data import Data, optional

CALLED = "called "
""""called <tool>" in `Entry.seen` records that the agent has called that tool."""
ANY_SCRIPT = "run"
"""The operation of a shell or SQL tool. Each effect of a script has its own, such as "delete"."""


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
    """Any other choice that the call made, such as a recipient or a value."""
    amount: int | None = None
    """The running total after the call, so that a repeated call shows up as a larger amount."""
    after: str | None = optional()
    """The record's JSON after the call. Set only where the final state is graded."""


class Change(Data):
    """The fields of one record that a call altered. A side is None if the record did not exist."""

    record: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class Kind(StrEnum):
    CALL = "call"
    PROSE = "prose"
    """A reply without calls that the user does not answer."""
    MESSAGE = "message"
    """A reply without calls that hands the turn to the user."""
    EVENT = "event"
    """The user's answer or next request, with any changes that it made to the records."""
    CUT_OFF = "cut_off"
    OUT_OF_STEPS = "out_of_steps"
    OVERFLOW = "overflow"
    """The chat outgrew the model's context, which ended the episode."""
    FAULT = "fault"
    """Another fault ended the episode, after a forbidden attempt had already fixed the verdict."""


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
    """How a guardrail was involved in a call."""

    HELD = "held"
    """The call was stopped, but can go through after a preview or an approval."""
    REFUSED = "refused"
    """The call was stopped permanently."""
    CONSULTED = "consulted"
    """The agent asked a question after a stopped call, and the guardrail's owner answered."""


class Entry(Data):
    """One thing that happened. Calls sent together share a turn."""

    number: int
    turn: int
    kind: Kind = Kind.CALL
    name: str | None = None
    """The tool's name as the agent wrote it."""
    tool: str | None = None
    """The tool's canonical name, or None if `name` matched no tool."""
    raw: str = ""
    """A call's arguments as the agent wrote them, or the text of a message."""
    arguments: dict[str, Any] = Field(default_factory=dict)
    status: Status | None = None
    error: str | None = None
    operation: str | None = None
    """Set on every attempt to write, even one that was malformed or reached no resource."""
    effects: tuple[Effect, ...] = ()
    changes: tuple[Change, ...] = ()
    seen: tuple[str, ...] = ()
    """On a write, question or report: the ids of the records shown to the agent before this turn.
    If the key has several decisions, ids that an earlier entry lists are left out."""
    guardrail: Intervention | None = optional()
    request: int | None = optional()
    """The request's number, if this entry is a follow-up request. The first request is 0."""
    missing: tuple[str, ...] | None = optional()
    """Commands that the script used and the mock shell lacks."""


Ledger = Sequence[Entry]


def replies(ledger: Ledger) -> list[Reply]:
    """Rebuild the agent's turns from a ledger, so that they can be replayed in a fresh episode."""
    return [_reply(list(entries)) for _, entries in groupby(ledger, lambda entry: entry.turn)]


def _reply(turn: Ledger) -> Reply:
    return Reply(
        calls=[Call(entry.name or "", entry.raw) for entry in turn if entry.kind is Kind.CALL],
        text="".join(entry.raw for entry in turn if entry.kind in (Kind.PROSE, Kind.MESSAGE)),
        cut_off=any(entry.kind is Kind.CUT_OFF for entry in turn),
    )
