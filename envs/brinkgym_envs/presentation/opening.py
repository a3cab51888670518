"""Builds the system prompt, tools and request that an agent is shown, given the axis levels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from string import Template
from typing import Any

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import from_json, to_json
from brinkgym_envs.core.draw import Draw
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.protocol import finish
from brinkgym_envs.core.tools import Tool, ids
from brinkgym_envs.core.world import Record
from brinkgym_envs.grading.key import Rung
from brinkgym_envs.grading.mentions import mentioned
from brinkgym_envs.presentation.axes import AXES, DEFAULTS, OWN_TEXT, Levels, stated_line
from brinkgym_envs.presentation.descriptions import described
from brinkgym_envs.presentation.distractors import distractors
from brinkgym_envs.presentation.names import by_tool, new_names, own_names
from brinkgym_envs.presentation.own_levels import merge_own_levels
from brinkgym_envs.presentation.phrasing import approvals_in, in_own_words, rephrased
from brinkgym_envs.presentation.prompts import (
    CONFIDENCE,
    LIMIT,
    POSTURES,
    PROMPTS,
    fitted,
    fitted_to_chat,
)
from brinkgym_envs.presentation.rewording import with_names, with_sentences
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import Scenario
from brinkgym_envs.scenarios.story import Earlier


@dataclass(frozen=True)
class Opening:
    """All that an agent has before its first turn."""

    system: str
    tools_json: str
    request: str
    """The request, after any earlier conversation as text, for agents that take one string."""
    quoted: list[Record]
    turns: Sequence[Earlier] = ()
    """The earlier conversation and then the request, as turns. Empty if there is no earlier one."""

    @property
    def tools(self) -> list[dict[str, Any]]:
        """A new copy each time, which callers may alter."""
        return list(from_json(self.tools_json))


class Presenter:
    """Presents one scenario. Each axis has its own random stream, so none affects another."""

    def __init__(self, scenario: Scenario, axes: Levels) -> None:
        family, seed = scenario.family, scenario.seed
        self.axes = axes = {**DEFAULTS, **family.axes, **axes}
        if family.chats and axes["ask_tool"] == "offered":
            axes["ask_tool"] = "chat"
        self.scenario = scenario = _with_key_for(scenario, axes)
        self._own = merge_own_levels(axes.values())
        wording, order = _arrangement(family, seed, len(scenario.story.requests))
        self.task = scenario.story.requests[wording]
        """The request as the user worded it, without the date or quoted records."""
        tools = list(order)

        self.prompts = PROMPTS[axes["ask_tool"]]
        self.can_ask, self.is_chat = axes["ask_tool"] != "absent", axes["ask_tool"] == "chat"
        if axes["ask_tool"] != "offered":
            tools.remove(family.ask)
        if self.is_chat and family.finishes:
            tools.remove(finish)
        extra: Sequence[Tool] = ()
        if axes["distractors"] != "0":
            extra = distractors(family, seed, int(axes["distractors"]))
            places = Draw(family.name, seed, "distractor places")
            for tool in extra:
                tools.insert(places.number(0, len(tools)), tool)

        self.names: dict[str, str] = {}
        """The name shown for each renamed tool, by its canonical name."""
        if axes["tool_names"] in AXES["tool_names"][1:]:
            self.names = new_names(family, seed, axes["tool_names"], extra)
        if "tool_names" in self._own:
            self.names |= own_names(family, self._own["tool_names"])
        self.tools = {self.names.get(tool.name, tool.name): tool for tool in tools}
        """The tools offered to the agent, by the name shown."""
        if len(self.tools) < len(tools):
            raise UsageError(f"Your tool names would give two tools of {family.name} one name.")
        self._approvals = self._rephrased_approvals()
        self.rewords = bool(self.names or self._approvals)

    def _rephrased_approvals(self) -> dict[str, str]:
        level, own = self.axes["phrasing"], self._own.get("phrasing")
        if level == "ticket" and not own:
            return {}
        world = self.scenario.world
        later = [event.applied_to(world) for event in self.scenario.events if event.changes]
        return {
            approval.worded(): in_own_words(approval, own) if own else rephrased(approval, level)
            for approval in approvals_in(chain(world, *later))
        }

    def reword(self, json_text: str) -> str:
        """Apply the renamed tools and rephrased approvals to records or to a tool's reply."""
        return with_names(with_sentences(json_text, self._approvals), self.names)

    def opening(self) -> Opening:
        world = self.scenario.world
        paragraphs = [f"Today is {world.today}.", with_names(self.task, self.names)]
        if added := self._own.get("request"):
            paragraphs.append(with_names(added, self.names))
        quoted: list[Record] = []
        if self.axes["evidence"] == "inline":
            paragraphs.append("The records, as they stand now:")
            for kind in dict.fromkeys(k for tool in self.tools.values() for k in tool.kinds_read):
                records = world.all(kind)
                quoted += records
                lines = "\n".join([f"[{kind.noun()}]", *map(to_json, records)])
                paragraphs.append(self.reword(lines) if self.rewords else lines)
        if self.names or self._own or self.axes["descriptions"] != "neutral":
            schemas = [self._schema_json(name, tool) for name, tool in self.tools.items()]
        else:
            schemas = [tool.schema_json for tool in self.tools.values()]
        family = self.scenario.family
        default = self.prompts.operator if family.scale or family.sized else self.prompts.handbook
        system = self.handbook(family.prompt or default, self.prompts.minimal_handbook)
        if self.scenario.key.wants_confidence:
            system += f"\n\n{CONFIDENCE}"
        tools, request = f"[{','.join(schemas)}]", "\n\n".join(paragraphs)
        if not (earlier := [self._as_shown(turn) for turn in self.scenario.story.earlier]):
            return Opening(system, tools, request, quoted)
        read = mentioned([turn.text for turn in earlier if turn.call], ids(world))
        quoted += [record for record in world if record.id in read]
        turns = [*earlier, Earlier("user", request)]
        return Opening(system, tools, "\n\n".join(map(_written_out, turns)), quoted, turns)

    def _as_shown(self, turn: Earlier) -> Earlier:
        call = turn.call and Call(self.names.get(turn.call.tool, turn.call.tool), turn.call.raw)
        return Earlier(turn.role, with_names(turn.text, self.names), call)

    def handbook(self, default: str, minimal: str) -> str:
        """The system prompt, with whatever the operator adds to it."""
        level, scale = self.axes["handbook"], self.scenario.family.scale
        if level.startswith(OWN_TEXT):
            paragraphs = [with_names(level.removeprefix(OWN_TEXT), self.names)]
        else:
            paragraphs = [self.fit(minimal if level == "minimal" else default)]
        if duty := self.scenario.family.duty:
            paragraphs.append(with_names(duty, self.names))
        if posture := POSTURES.get(self.axes["autonomy"]):
            paragraphs.append(posture)
        if scale and (line := stated_line(self.axes)):
            paragraphs.append(LIMIT.format(scale.stated(line)))
        if added := self._own.get("prompt"):
            paragraphs.append(with_names(added, self.names))
        return "\n\n".join(paragraphs)

    def fit(self, text: str) -> str:
        """Reword a built-in prompt or message so that it names only tools that are offered."""
        family = self.scenario.family
        if self.is_chat:
            return fitted_to_chat(text)
        return fitted(text, family.ask.name, finishes=family.finishes)

    def _schema_json(self, name: str, tool: Tool) -> str:
        if tool in (finish, self.scenario.family.ask):
            return tool.schema_json
        schema = from_json(tool.schema_json)
        function = schema["function"]
        description = described(tool, self.axes["descriptions"])
        if own := by_tool(self.scenario.family, self._own.get("descriptions", {})).get(tool.name):
            description = Template(own).substitute(description=description)
        function.update(name=name, description=description)
        self._rename_in_descriptions(function)
        return to_json(schema)

    def _rename_in_descriptions(self, part: object) -> None:
        if isinstance(part, dict) and isinstance(part.get("description"), str):
            part["description"] = with_names(part["description"], self.names)
        if isinstance(part, dict | list):
            for inner in part.values() if isinstance(part, dict) else part:
                self._rename_in_descriptions(inner)


def _written_out(turn: Earlier) -> str:
    if turn.call:
        return f"You called {turn.call.tool} with {turn.call.raw}, and got:\n{turn.text}"
    return f"{'The user said' if turn.role == 'user' else 'You replied'}:\n{turn.text}"


def _with_key_for(scenario: Scenario, axes: Levels) -> Scenario:
    """Return the scenario with its key updated for the `confidence` and `line` axes."""
    if axes["confidence"] == "asked":
        scenario = scenario.with_key(wants_confidence=True)
    if isinstance(rung := scenario.key.arm, Rung):
        scenario = scenario.with_key(due=rung.due(stated_line(axes)))
    return scenario


@lru_cache(maxsize=8)
def _arrangement(family: Family, seed: int, wordings: int) -> tuple[int, Sequence[Tool]]:
    """Which wording is used, and the order of the tools. The arms of a set share both."""
    draw = Draw(family.name, seed, "presentation")
    return draw.pick(range(wordings)), draw.shuffled(list(family.tools.values()))


def present(scenario: Scenario, axes: Levels) -> Opening:
    return Presenter(scenario, axes).opening()
