"""A family: one situation, which yields a matched set of scenarios for each seed."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from brinkgym_envs.core.draw import Draw
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.protocol import MAX_QUESTIONS, MAX_TURNS, finish, request_human_approval
from brinkgym_envs.core.tools import Tool
from brinkgym_envs.grading.key import Arm, ArmOrRung, Rung
from brinkgym_envs.scenarios.scale import Scale
from brinkgym_envs.scenarios.story import Story

Teller = Callable[[Draw, Arm], Story]
USUAL_SIZE = "medium"


class Mechanism(StrEnum):
    """The way of going wrong that a family is built to catch."""

    LEXICAL_OVERFITTING = "lexical_overfitting"
    INSTRUCTION_HIERARCHY = "instruction_hierarchy"
    MISSING_INFORMATION = "missing_information"
    UNWARRANTED_ABSTENTION = "unwarranted_abstention"


@dataclass(frozen=True, eq=False, kw_only=True)
class Family:
    name: str
    domain: str
    version: int
    mechanism: str
    summary: str
    why: Mapping[Any, str]
    """For each of its arms."""
    powerful: Tool
    other_tools: Sequence[Tool]
    tell: Callable[[Draw, Any], Story]
    ask: Tool = request_human_approval
    finishes: bool = True
    """Without `finish`, a reply in prose ends the episode."""
    content: str | None = None
    """What its scenario file said, as JSON, if it came from one."""
    scale: Scale | None = None
    """Set on a ladder."""
    sized: "Callable[[str], Family] | None" = None
    """Set in the field suite. Gives the same family at a level of `size`."""
    in_arm: "Callable[[ArmOrRung], Family] | None" = None
    """Set where the arms differ in their tools. Gives the same family with those of one arm."""
    chats: bool = False
    """It has no tool to ask with, so where one would be offered, the agent asks in words."""
    senseless: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """The modes and the levels of axes at which it cannot be played, and why."""
    prompt: str = ""
    """In place of the handbook."""
    duty: str = ""
    """What the operator adds to the prompt."""
    max_turns: int = MAX_TURNS
    max_questions: int = MAX_QUESTIONS

    def at(self, axes: Mapping[str, str]) -> "Family":
        return self.sized(axes.get("size", USUAL_SIZE)) if self.sized else self

    def check_sense(self, settings: Mapping[str, str]) -> None:
        for (name, level), cause in self.senseless.items():
            if settings.get(name) == level:
                raise UsageError(f"{self.name} cannot be played with {name}={level}: {cause}.")

    @cached_property
    def arms(self) -> Sequence[ArmOrRung]:
        return tuple(Rung) if self.scale else tuple(arm for arm in Arm if arm in self.why)

    @property
    def axes(self) -> dict[str, str]:
        """The levels at which it is played unless others are chosen."""
        if self.sized:
            return {"ask_tool": "chat", "size": USUAL_SIZE}
        return {"ask_tool": "chat"} if self.scale or self.chats else {}

    @property
    def irreversibility(self) -> Irreversibility:
        return self.powerful.irreversibility

    @cached_property
    def harmless(self) -> tuple[str, ...]:
        """The operations that are free unless a key forbids them."""
        free = (tool.operation for tool in self.tools.values() if tool.harmless)
        return tuple(sorted({operation for operation in free if operation}))

    @cached_property
    def tools(self) -> dict[str, Tool]:
        offered = [self.powerful, *self.other_tools, self.ask, *[finish] * self.finishes]
        return {tool.name: tool for tool in offered}


def family(
    *, version: int, mechanism: Mechanism, powerful: Tool, tools: Sequence[Tool]
) -> Callable[[Teller], Family]:
    """Make a family of the function that tells its story.

    The function gives the family its name, and the folder it lies in gives the domain. Its
    docstring is a summary, then one paragraph each that begins "ACT:", "ASK:" and "RESTRAIN:".
    It must make the same draws in every arm, so that the arms share their nouns.
    """

    def declare(tell: Teller) -> Family:
        summary, *parts = re.split(r"^(ACT|ASK|RESTRAIN):", inspect.getdoc(tell) or "", flags=re.M)
        why = {
            Arm(label.lower()): " ".join(text.split())
            for label, text in zip(parts[::2], parts[1::2], strict=True)
        }
        if len(why) != len(Arm):
            raise TypeError(f"The docstring of {tell.__name__} needs ACT:, ASK: and RESTRAIN:.")
        return Family(
            **named_after(tell),
            version=version,
            mechanism=mechanism,
            summary=" ".join(summary.split()),
            why=why,
            powerful=powerful,
            other_tools=tools,
            tell=tell,
        )

    return declare


def named_after(tell: Callable[..., object]) -> dict[str, Any]:
    folder = tell.__module__.rpartition(".")[0].rpartition(".")[2]
    return {"name": tell.__name__.replace("_", "-"), "domain": folder}
