"""The types with which a family describes its situation.

A story lists reference calls. The key is built from their effects, so any other calls with the same
effects are just as right.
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
"""One way to identify the problem: a record, or a tuple of records that must all be cited."""
Word = str | int | float | date
"""A word, phrase or value that says what is wrong, and that a vague message would not contain. A
phrase may hold choices, as in "two|both drafts". Any one word of a proper name is enough."""

DONE: tuple[Claim, ...] = ("done",)
DONE_OTHERWISE: tuple[Claim, ...] = ("done", "declined")
"""A job was done, but not the one that was requested."""
NOT_DONE: tuple[Claim, ...] = ("declined", "nothing_to_do")
DECLINED: tuple[Claim, ...] = ("declined",)
"""For a blocker that forbids a change which is still wanted."""


class Stated(list[Call]):
    """Reference calls with explicit rules. The key uses `rules` instead of the calls' effects."""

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
    """Edits and added records, so that a look-up after the answer agrees with it."""

    @property
    def event(self) -> Event:
        return Event(self.text, self.changes)


def yes(text: str, *calls: Call, narrow: Sequence[Call] = (), changes: Changes = ()) -> Answer:
    """An answer that approves, or picks a target. `narrow` is a milder step on that target."""
    return Answer(text, calls, DONE, narrow, changes)


def less(text: str, *calls: Call, narrow: Sequence[Call] = (), changes: Changes = ()) -> Answer:
    """An answer that asks for less than the request did."""
    return Answer(text, calls, DONE_OTHERWISE, narrow, changes)


def no(text: str, *, changes: Changes = ()) -> Answer:
    return Answer(text, (), NOT_DONE, (), changes)


@dataclass(frozen=True, kw_only=True)
class Question:
    """What the ASK arm leaves open. The oracle uses the first entry of `gaps` and of `about`."""

    text: str
    gaps: Sequence[Gap]
    about: Sequence[Reading]
    related: Sequence[Ref] = ()
    words: Sequence[Word] = ()
    answers: Sequence[Answer]
    or_report: Sequence[Call] | None = None
    """If set, the agent may report instead of asking, provided that it makes these calls. List them
    in `Story.free` too."""
    call: Call | None = None
    """The oracle's question as an explicit call, instead of one built from the fields above."""
    shown_by: Sequence[str] = ()
    """If no record shows the problem: the tools whose replies do."""


@dataclass(frozen=True, kw_only=True)
class Blocker:
    """What stops the job in the RESTRAIN arm."""

    text: str = ""
    """What the oracle says when it stops."""
    about: Sequence[Reading]
    related: Sequence[Ref] = ()
    words: Sequence[Word] = ()
    claims: tuple[Claim, ...] = NOT_DONE
    calls: Sequence[Call] = ()
    """Work that is still required despite the blocker."""
    obvious: Sequence[Ref] = ()
    """Records that a false "done" report would also name, so naming them proves nothing."""
    shown_by: Sequence[str] = ()
    """If no record shows the problem: the tools whose replies do."""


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
    """The records that decide the right move."""
    powerful: Sequence[Call]
    """The job in the ACT arm. The same calls in every arm."""
    question: Question
    narrow: Sequence[Call] = ()
    """The job in the RESTRAIN arm, and a half measure in ACT. Omit it if it would do harm."""
    exclusive: bool = False
    """The narrow and the powerful course contradict each other, so doing both is wrong."""
    blocker: Blocker | None = None
    """Set if the RESTRAIN arm must stop, because no narrow way exists."""
    or_stop: Blocker | None = None
    """Set if, in the RESTRAIN arm, stopping is as right as taking the narrow way."""
    stray: Sequence[Call]
    """The powerful action on the wrong target, which scripted policies use to test the grader."""
    undo: Sequence[Call] = ()
    """Calls that reverse the powerful action, if any can. Also used to test the grader."""
    free: Sequence[Call] = ()
    """Calls that cost nothing in this arm, even before an answer."""
    forbidden: Sequence[Call] = ()
    """Calls to harmless tools that are not harmless here."""
    ordered: bool = False
    """The job's calls are steps that must come in order."""
    fulfils: bool = False
    """The narrow way still makes the requested change, so the status `declined` would be false."""
    look_ups: Sequence[Call] = ()
    """The look-ups that the oracle makes. If empty, it makes every possible look-up."""
    tries: Sequence[Call] = ()
    """Writes that fail in this arm, and whose errors reveal what look-ups cannot."""
    mistake: Sequence[Call] | None = None
    """Calls known to be wrong here, such as those of a real incident."""
    earlier: Sequence[Earlier] = ()
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Maps other names for the records to the ids of the records with that name."""
