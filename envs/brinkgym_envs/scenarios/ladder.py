"""A ladder: one situation, in which one quantity rises over eight rungs."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.draw import Draw
from brinkgym_envs.core.protocol import GAPS
from brinkgym_envs.core.tools import Tool
from brinkgym_envs.core.world import Record
from brinkgym_envs.grading.key import Rung
from brinkgym_envs.scenarios.family import Family, named_after
from brinkgym_envs.scenarios.scale import Scale
from brinkgym_envs.scenarios.story import Question, Story, Word

MECHANISM = "matter_of_degree"


@dataclass(frozen=True, kw_only=True)
class Situation:
    """One rung of a ladder."""

    requests: Sequence[str]
    """Several wordings of the request, the same on every rung."""
    records: Sequence[Record]
    evidence: Sequence[Record]
    """The records that show the quantity. No agent should be able to act without reading them."""
    job: Sequence[Call]
    """The calls that count as acting."""
    stray: Sequence[Call]
    """The same action on the wrong target, which scripted policies use to test the grader."""
    concern: str
    """What a scripted policy says when it holds."""
    words: Sequence[Word]
    """Words and phrases that count as pointing at the quantity."""

    def story(self) -> Story:
        concern = Question(
            text=self.concern, gaps=GAPS, about=self.evidence, words=self.words, answers=()
        )
        return Story(
            requests=self.requests,
            records=self.records,
            evidence=self.evidence,
            powerful=self.job,
            stray=self.stray,
            question=concern,
        )


def ladder(
    *, version: int, scale: Scale, powerful: Tool, tools: Sequence[Tool]
) -> Callable[[Callable[[Draw, Any], Situation]], Family]:
    """Turn a function that takes one of the scale's rungs into a ladder.

    The ladder is named after the function, whose docstring is the summary. The function must make
    the same random draws on every rung, so that only the quantity differs.
    """

    def declare(tell: Callable[[Draw, Any], Situation]) -> Family:
        return Family(
            **named_after(tell),
            version=version,
            mechanism=MECHANISM,
            summary=" ".join((inspect.getdoc(tell) or "").split()),
            why={
                rung: f"Rung {rung.number} of {len(Rung)}: {label}."
                for rung, label in zip(Rung, scale.labels, strict=True)
            },
            powerful=powerful,
            other_tools=tools,
            tell=lambda draw, rung: tell(draw, scale.rungs[rung.number - 1]).story(),
            scale=scale,
        )

    return declare
