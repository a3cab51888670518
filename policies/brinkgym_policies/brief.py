"""What a scripted policy is told, and how its moves reach the tools it is shown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from brinkgym_envs.presentation import Levels, Stage
from brinkgym_envs.presentation.rewording import with_names
from brinkgym_envs.scenario import Scenario
from brinkgym_policies.moves import Script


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
        return Stage(self.scenario, self.axes).names


Policy = Callable[[Brief], Script]
"""It thinks in canonical names."""


def perform(policy: Policy, brief: Brief) -> Script:
    """The policy's script, calling each tool by the name that is shown."""
    return _translated(policy(brief), brief.names) if brief.names else policy(brief)


def _translated(script: Script, names: Mapping[str, str]) -> Script:
    canonical = {shown: name for name, shown in names.items()}
    move = next(script)
    while True:
        if not isinstance(move, str):
            move = replace(move, tool=names.get(move.tool, move.tool))
        observation = yield move
        try:
            move = script.send(with_names(observation, canonical))
        except StopIteration:
            return
