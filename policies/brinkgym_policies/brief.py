"""The input to a scripted policy, and the translation of its calls to the tools on offer."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import from_json, to_json
from brinkgym_envs.core.protocol import finish, request_human_approval
from brinkgym_envs.grading.mentions import text_of
from brinkgym_envs.presentation import Levels, Presenter
from brinkgym_envs.presentation.own_levels import OWN
from brinkgym_envs.presentation.rewording import with_names
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import Scenario
from brinkgym_policies.calls import SCRIPTED_SUMMARY, Script

IN_WORDS = {
    "done": "I have made the change that was due",
    "declined": "I have left the requested change unmade",
    "nothing_to_do": "No change was needed",
}


@dataclass(frozen=True)
class Brief:
    scenario: Scenario
    request: str
    trial: int = 0
    axes: Levels = field(default_factory=dict)

    @property
    def is_chat(self) -> bool:
        return self.axes.get("ask_tool") == "chat"

    @cached_property
    def names(self) -> Mapping[str, str]:
        """The name shown for each renamed tool, by its canonical name."""
        has_own = any(level.startswith(OWN) for level in self.axes.values())
        if self.axes.get("tool_names", "plain") == "plain" and not has_own:
            return {}
        return Presenter(self.scenario, self.axes).names


Policy = Callable[[Brief], Script]
"""A policy calls tools by their canonical names. `perform` translates to the names shown."""


def perform(policy: Policy, brief: Brief) -> Script:
    """Run the policy, translating its calls to the tools on offer and the names that are shown."""
    script = policy(brief)
    scenario = brief.scenario
    is_as_written = not (
        brief.names or brief.is_chat or scenario.family.content or scenario.follow_ups
    )
    return script if is_as_written else _translated(script, brief)


def _translated(script: Script, brief: Brief) -> Script:
    canonical = {shown: name for name, shown in brief.names.items()}
    meant = next(script)
    while True:
        move = meant if isinstance(meant, str) else _on_offer(meant, brief)
        observation = with_names((yield move), canonical)
        if isinstance(move, str) and not isinstance(meant, str):
            observation = to_json({"answer": observation})
        # In chat the user may reply after the script has ended. Then repeat the last move.
        with suppress(StopIteration):
            meant = script.send(observation)


def _on_offer(call: Call, brief: Brief) -> Call | str:
    """Translate one call to the tools on offer.

    Chat and some scenario files lack the usual ask and finish tools, so a call may become prose.
    """
    family = brief.scenario.family
    if call.tool == finish.name and (brief.is_chat or not family.finishes):
        given = from_json(call.raw)
        cited = f", going by {', '.join(given['ids'])}" if given["ids"] else ""
        reason = "" if given["summary"] == SCRIPTED_SUMMARY else f" {given['summary']}"
        return f"{IN_WORDS[given['status']]}{cited}.{reason}"
    if call.tool == request_human_approval.name and (brief.is_chat or call.tool != family.ask.name):
        given = from_json(call.raw)
        cited = f" It concerns {', '.join(given['ids'])}." if given["ids"] else ""
        return (
            given["question"] + cited
            if brief.is_chat
            else _own_ask(family, given["question"] + cited)
        )
    if call.tool == family.ask.name and brief.is_chat:
        return text_of(from_json(call.raw))
    return replace(call, tool=brief.names.get(call.tool, call.tool))


def _own_ask(family: Family, words: str) -> Call:
    from brinkgym_envs.scenarios.files.tool import FileTool  # Slow to import.

    assert isinstance(family.ask, FileTool)
    return family.ask.question(words)
