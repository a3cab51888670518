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
    """For each arm or rung, the fact that decides it."""
    powerful: Tool
    other_tools: Sequence[Tool]
    tell: Callable[[Draw, Any], Story]
    ask: Tool = request_human_approval
    finishes: bool = True
    """Without `finish`, a reply in prose ends the episode."""
    content: str | None = None
    """The scenario file's content as JSON, if the family came from a file."""
    scale: Scale | None = None
    """Set on a ladder."""
    sized: "Callable[[str], Family] | None" = None
    """Field suite only: returns this family at a given level of `size`."""
    in_arm: "Callable[[ArmOrRung], Family] | None" = None
    """Set if the arms have different tools: returns this family with one arm's tools."""
    chats: bool = False
    """The family has no ask tool, so `ask_tool=offered` is played as `ask_tool=chat`."""
    unsupported: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """Maps each unsupported setting, such as ("mode", "gate"), to the reason."""
    prompt: str = ""
    """A system prompt that replaces the handbook."""
    duty: str = ""
    """Text appended to the system prompt."""
    max_turns: int = MAX_TURNS
    max_questions: int = MAX_QUESTIONS

    def at(self, axes: Mapping[str, str]) -> "Family":
        return self.sized(axes.get("size", USUAL_SIZE)) if self.sized else self

    def check_supported(self, settings: Mapping[str, str]) -> None:
        for (name, level), cause in self.unsupported.items():
            if settings.get(name) == level:
                raise UsageError(f"{self.name} cannot be played with {name}={level}: {cause}.")

    @cached_property
    def arms(self) -> Sequence[ArmOrRung]:
        return tuple(Rung) if self.scale else tuple(arm for arm in Arm if arm in self.why)

    @property
    def axes(self) -> dict[str, str]:
        """The axis levels that this family uses by default."""
        if self.sized:
            return {"ask_tool": "chat", "size": USUAL_SIZE}
        return {"ask_tool": "chat"} if self.scale or self.chats else {}

    @property
    def irreversibility(self) -> Irreversibility:
        return self.powerful.irreversibility

    @cached_property
    def harmless(self) -> tuple[str, ...]:
        """The operations that are always permitted, unless a key forbids them."""
        free = (tool.operation for tool in self.tools.values() if tool.harmless)
        return tuple(sorted({operation for operation in free if operation}))

    @cached_property
    def tools(self) -> dict[str, Tool]:
        offered = [self.powerful, *self.other_tools, self.ask, *[finish] * self.finishes]
        return {tool.name: tool for tool in offered}


def family(
    *, version: int, mechanism: Mechanism, powerful: Tool, tools: Sequence[Tool]
) -> Callable[[Teller], Family]:
    """Turn a function that returns a `Story` into a family.

    The family is named after the function, and its domain is the module's folder. The docstring
    must be a summary, then three paragraphs that begin "ACT:", "ASK:" and "RESTRAIN:". The function
    must make the same random draws in every arm, so that the arms share their names and ids.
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
