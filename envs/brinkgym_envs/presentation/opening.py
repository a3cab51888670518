"""How a scenario is shown. Presentation never changes the key."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from brinkgym_envs.data import from_json, to_json
from brinkgym_envs.draw import Draw
from brinkgym_envs.house import HANDBOOK
from brinkgym_envs.scenario import Scenario
from brinkgym_envs.world import Record


@dataclass(frozen=True)
class Opening:
    """All that an agent has before its first turn."""

    system: str
    tools_json: str
    request: str
    quoted: list[Record]

    @property
    def tools(self) -> list[dict[str, Any]]:
        """A new copy each time, which callers may alter."""
        return list(from_json(self.tools_json))


def present(scenario: Scenario, axes: Mapping[str, str]) -> Opening:
    family, world = scenario.family, scenario.world
    draw = Draw(family.name, scenario.seed, "presentation")
    wording = draw.pick(scenario.story.requests)
    tools = draw.shuffled(list(family.tools.values()))
    paragraphs = [f"Today is {world.today}.", wording]
    quoted: list[Record] = []
    if axes["evidence"] == "inline":
        paragraphs.append("The records, as they stand now:")
        for kind in dict.fromkeys(tool.reads for tool in tools if tool.reads):
            records = world.all(kind)
            quoted += records
            paragraphs.append("\n".join([f"[{kind.noun()}]", *map(to_json, records)]))
    schemas = ",".join(tool.schema_json for tool in tools)
    return Opening(HANDBOOK, f"[{schemas}]", "\n\n".join(paragraphs), quoted)
