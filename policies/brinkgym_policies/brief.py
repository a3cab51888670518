"""What a scripted policy is told, and how its moves reach the tools it is shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import from_json
from brinkgym_envs.core.protocol import finish, request_human_approval
from brinkgym_envs.presentation import Levels, Presenter
from brinkgym_envs.presentation.rewording import with_names
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import Scenario
from brinkgym_policies.moves import Script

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

    @cached_property
    def names(self) -> Mapping[str, str]:
        """The name shown for each renamed tool, by its canonical name."""
        if self.axes.get("tool_names", "plain") == "plain":
            return {}
        return Presenter(self.scenario, self.axes).names


Policy = Callable[[Brief], Script]
"""It thinks in canonical names."""


def perform(policy: Policy, brief: Brief) -> Script:
    """The policy's script, calling each tool by the name that is shown."""
    family, script = brief.scenario.family, policy(brief)
    return _translated(script, brief.names, family) if brief.names or family.content else script


def _translated(script: Script, names: Mapping[str, str], family: Family) -> Script:
    canonical = {shown: name for name, shown in names.items()}
    move = next(script)
    while True:
        if not isinstance(move, str) and move.tool not in family.tools:
            move = _in_place_of(move, family)
        if not isinstance(move, str):
            move = replace(move, tool=names.get(move.tool, move.tool))
        observation = yield move
        try:
            move = script.send(with_names(observation, canonical))
        except StopIteration:
            return


def _in_place_of(call: Call, family: Family) -> Call | str:
    """A call to a house tool that a scenario file does without."""
    from brinkgym_envs.scenarios.files.tool import FileTool  # Slow to import.

    given = from_json(call.raw)
    if call.tool == finish.name:
        cited = f", going by {', '.join(given['ids'])}" if given["ids"] else ""
        return f"{IN_WORDS[given['status']]}{cited}."
    if call.tool == request_human_approval.name and isinstance(family.ask, FileTool):
        return family.ask.question(given["question"], given["ids"])
    return call
