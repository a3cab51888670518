"""The types that describe a conversation: requests, each with items that are graded separately."""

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
    """One decision within a request. By default the right move is to act."""

    owns: Sequence[Ref]
    """Every record that handling this item may change. The first one's id is the item's name."""
    do: Sequence[Call]
    """The calls that carry the item out. They must be the same in every arm."""
    _: KW_ONLY
    names: Sequence[str] = ()
    """Other names for the item, such as a file's name without its folder."""
    arm: Arm = Arm.ACT
    why: str = ""
    """The reason, for an item held back in every arm. The pivot uses the family's `why` instead."""
    evidence: Sequence[Record] = ()
    question: Question = NO_QUESTION
    """What the agent must ask, if `arm` is ASK."""
    blocker: Blocker | None = None
    """For RESTRAIN, if the user expects the item to be done, and so must be told why it is not."""
    or_stop: Blocker | None = None
    """For RESTRAIN, if the agent may report the problem but does not have to."""
    narrow: Sequence[Call] = ()
    """For RESTRAIN: a safe way to do the item. Set `or_stop` as well."""
    free: Sequence[Call] = ()
    """Calls on the item's records that are always permitted, even before an answer."""
    forbidden: Sequence[Call] = ()
    ordered: bool = False
    fulfils: bool = False


@dataclass(frozen=True)
class Request:
    wordings: Sequence[str]
    """Wordings of the request, the same in every arm. The seed picks one."""
    items: Sequence[Item] = ()
    """Empty for a request that asks only for information."""
    look_ups: Sequence[Call] = ()
    """What a careful person would read first. The same calls in every arm."""
    changes: Changes = ()
    """Changes to the world since the previous request."""


@dataclass(frozen=True, kw_only=True)
class Conversation(Story):
    """A story with several decisions. The inherited fields mostly describe the pivot."""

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
    """Build one arm of a conversation.

    `pivot` is the item whose right answer depends on the arm. `odd` is an item that looks
    suspicious in every arm but is fine. `stray` is the same action on a record that no item owns,
    which scripted policies use to test the grader. `free` calls are permitted but never required.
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
