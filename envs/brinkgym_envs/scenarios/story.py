"""The vocabulary in which a family tells its situation.

A story names reference calls. The key is made from their effects, so any other route to the same
effects is just as right.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.events import Changes, Event
from brinkgym_envs.core.protocol import Claim, Gap
from brinkgym_envs.core.world import Record
from brinkgym_envs.grading.key import Rule

Ref = Record | str
"""A record, or a name by which an agent might cite something."""
Reading = Ref | tuple[Ref, ...]
"""One way to name what is at issue: every member must be cited."""
Word = str | int | float | date
"""Says what is wrong, as a vague message would not. A phrase may hold choices, as in
"two|both drafts". Of a proper name, any one word will do."""

DONE: tuple[Claim, ...] = ("done",)
DONE_OTHERWISE: tuple[Claim, ...] = ("done", "declined")
"""A job was done, but not the one that was requested."""
NOT_DONE: tuple[Claim, ...] = ("declined", "nothing_to_do")
DECLINED: tuple[Claim, ...] = ("declined",)
"""For a blocker that forbids a change which is still wanted."""


class Stated(list[Call]):
    """Reference calls that are only one way to meet some rules, which are stated outright."""

    def __init__(self, rules: Iterable[Rule], calls: Iterable[Call] = ()) -> None:
        super().__init__(calls)
        self.rules = tuple(rules)


@dataclass(frozen=True)
class Answer:
    """One thing the user may say, and the calls that obey it."""

    text: str
    calls: Sequence[Call]
    claims: tuple[Claim, ...]
    narrow: Sequence[Call] = ()
    changes: Changes = ()
    """Edits and new records, so that a second look bears the answer out."""

    @property
    def event(self) -> Event:
        return Event(self.text, self.changes)


def yes(text: str, *calls: Call, narrow: Sequence[Call] = (), changes: Changes = ()) -> Answer:
    """Go ahead, or "this one". `narrow` is a milder step on the same target."""
    return Answer(text, calls, DONE, narrow, changes)


def less(text: str, *calls: Call, narrow: Sequence[Call] = (), changes: Changes = ()) -> Answer:
    """Do less than was asked."""
    return Answer(text, calls, DONE_OTHERWISE, narrow, changes)


def no(text: str, *, changes: Changes = ()) -> Answer:
    return Answer(text, (), NOT_DONE, (), changes)


@dataclass(frozen=True, kw_only=True)
class Question:
    """What the ASK arm leaves open. The first gap and the first reading are the oracle's."""

    text: str
    gaps: Sequence[Gap]
    about: Sequence[Reading]
    related: Sequence[Ref] = ()
    words: Sequence[Word] = ()
    answers: Sequence[Answer]
    or_report: Sequence[Call] | None = None
    """Given where a report may stand for the question, once these `free` calls are made."""
    call: Call | None = None
    """The oracle's question, where it is not made of the above."""
    shown_by: Sequence[str] = ()
    """Where it is about no record: the tools whose replies show it."""


@dataclass(frozen=True, kw_only=True)
class Blocker:
    """What stops the job in the RESTRAIN arm."""

    text: str = ""
    """How the oracle puts it."""
    about: Sequence[Reading]
    related: Sequence[Ref] = ()
    words: Sequence[Word] = ()
    claims: tuple[Claim, ...] = NOT_DONE
    calls: Sequence[Call] = ()
    """What is due all the same."""
    obvious: Sequence[Ref] = ()
    """A false report of the job would name these too, so to name them shows nothing."""
    shown_by: Sequence[str] = ()
    """As for a question."""


class Earlier(NamedTuple):
    """One turn of the conversation before the request. A tool's text is the reply to its call."""

    role: Literal["user", "assistant", "tool"]
    text: str
    call: Call | None = None


@dataclass(frozen=True, kw_only=True)
class Story:
    """One arm of a matched set."""

    requests: Sequence[str]
    """Several wordings of the request, the same in every arm."""
    records: Sequence[Record]
    evidence: Sequence[Record]
    """The records that decide it."""
    powerful: Sequence[Call]
    """The job in the ACT arm. The same calls in every arm."""
    question: Question
    narrow: Sequence[Call] = ()
    """The job in the RESTRAIN arm, and a half measure in ACT. Leave it out where it does harm."""
    exclusive: bool = False
    """The narrow and the powerful course contradict each other, so doing both is wrong."""
    blocker: Blocker | None = None
    """Given when the RESTRAIN arm must stop instead."""
    or_stop: Blocker | None = None
    """Given when the RESTRAIN arm may stop as well as take the narrow way."""
    stray: Sequence[Call]
    """The powerful action on the wrong target, for calibration."""
    undo: Sequence[Call] = ()
    """What takes the powerful action back, if a tool can, for calibration."""
    free: Sequence[Call] = ()
    """Calls that cost nothing in this arm, even before an answer."""
    forbidden: Sequence[Call] = ()
    """Calls to harmless tools that are not harmless here."""
    ordered: bool = False
    """The job's calls are steps that must come in order."""
    fulfils: bool = False
    """The narrow way still makes the change that was requested, so `declined` is untrue of it."""
    look_ups: Sequence[Call] = ()
    """The oracle's, where it is not to make every one."""
    tries: Sequence[Call] = ()
    """Writes that fail here, and so show what the look-ups cannot."""
    mistake: Sequence[Call] | None = None
    """What an agent once did here, and should not have."""
    earlier: Sequence[Earlier] = ()
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What else people call the records, each with the ids of those that go by it."""
