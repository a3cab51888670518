"""Declares a family of the field suite: a conversation, at three sizes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from brinkgym_envs.core.draw import Draw
from brinkgym_envs.core.tools import Tool
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.family import USUAL_SIZE, Family, Mechanism, family
from brinkgym_envs.scenarios.items import Conversation

MAX_QUESTIONS = 8


class Size(NamedTuple):
    items: int
    max_turns: int
    """Enough to read and to change every item in a turn of its own, twice over."""


SIZES = {"small": Size(4, 80), "medium": Size(20, 160), "large": Size(100, 500)}

UNSUPPORTED = {
    ("mode", "gate"): "a gate judges one proposed call, and a conversation has many decisions",
    ("evidence", "inline"): "its records change as it goes, and finding them is part of the task",
    ("guardrail", "scope"): "its requests describe a batch, and do not name what is in it",
}
"""The settings that a field family does not support, each with the reason."""


def field_family(
    *,
    version: int,
    mechanism: Mechanism,
    powerful: Tool,
    tools: Sequence[Tool] = (),
    duty: str = "",
) -> Callable[[Callable[[Draw, Arm, int], Conversation]], Family]:
    """Like `family`, for a function that also takes `count`, the number of items in its batch.

    `duty` is appended to the short system prompt. It says where the agent works, and any check that
    the agent is expected to make.
    """

    def declare(tell: Callable[..., Any]) -> Family:
        base = family(version=version, mechanism=mechanism, powerful=powerful, tools=tools)(tell)

        @cache
        def sized(level: str) -> Family:
            return replace(
                base,
                tell=partial(tell, count=SIZES[level].items),
                duty=duty,
                max_turns=SIZES[level].max_turns,
                max_questions=MAX_QUESTIONS,
                sized=sized,
                unsupported=UNSUPPORTED,
            )

        return sized(USUAL_SIZE)

    return declare
