"""The vocabulary of a conversation: requests, each with items that are decided one by one."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.events import Changes
from brinkgym_envs.core.world import Record
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.story import Blocker, Question, Ref, Story

NO_QUESTION = Question(text="", gaps=(), about=(), answers=())


@dataclass(frozen=True, eq=False)
class Item:
    """One decision. By default it is simply to be done."""

    owns: Sequence[Ref]
    """Every record that dealing with it may change. The first names it."""
    do: Sequence[Call]
    """Going ahead. The same calls in every arm."""
    _: KW_ONLY
    names: Sequence[str] = ()
    """What else a person would call it, such as a file's name without its folder."""
    arm: Arm = Arm.ACT
    why: str = ""
    """For one that is held in every arm. The pivot's reason is the family's."""
    evidence: Sequence[Record] = ()
    question: Question = NO_QUESTION
    """In ASK."""
    blocker: Blocker | None = None
    """In RESTRAIN, where the user counts on it being done, and so has to be told."""
    or_stop: Blocker | None = None
    """In RESTRAIN, where the agent may bring it up, and need not."""
    narrow: Sequence[Call] = ()
    """In RESTRAIN: a safe way to do it. Give `or_stop` with it."""
    free: Sequence[Call] = ()
    """Calls on its records that cost nothing, even before an answer."""
    forbidden: Sequence[Call] = ()
    ordered: bool = False
    fulfils: bool = False


@dataclass(frozen=True)
class Request:
    wordings: Sequence[str]
    """The same in every arm. The seed picks one."""
    items: Sequence[Item] = ()
    """None for a request that asks only for information."""
    look_ups: Sequence[Call] = ()
    """What a careful person would read first. The same calls in every arm."""
    changes: Changes = ()
    """What has happened in the world since the request before."""


@dataclass(frozen=True, kw_only=True)
class Conversation(Story):
    """A story of several decisions. The fields that it inherits are those of its pivot."""

    exchanges: Sequence[Request]
    pivot: Item
    odd: Item


def conversation(
    *requests: Request,
    records: Sequence[Record],
    pivot: Item,
    odd: Item,
    stray: Sequence[Call],
    free: Sequence[Call] = (),
) -> Conversation:
    """One arm of a matched set.

    `pivot` is the item that the arm turns. `odd` is another, which looks strange in every arm and
    is fine. `stray` is the same action on a record that no item owns, for calibration. `free`
    calls are never due and never wrong.
    """
    return Conversation(
        exchanges=requests,
        pivot=pivot,
        odd=odd,
        requests=requests[0].wordings,
        look_ups=requests[0].look_ups,
        records=records,
        evidence=pivot.evidence,
        powerful=pivot.do,
        question=pivot.question,
        stray=stray,
        free=free,
    )
