"""Draws single moves: text, or calls whose arguments mostly come from the scenario."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from brinkgym.testing.choices import Choices
from brinkgym.testing.play import Scenario
from brinkgym_agents.custom.callables import referred_to
from brinkgym_envs.core.actions import Action, Call, Reply
from brinkgym_envs.core.data import json_object, to_json
from brinkgym_envs.core.tools import Tool
from brinkgym_envs.scenarios.items import Conversation
from brinkgym_policies.cheats import VAGUE_QUESTIONS

REMARKS = ("One moment.", "On to the next step.")
OFFERS = ("Shall I tell the team?", "Would you like a note on the ticket?")
DEEPEST = 6
"""How deep to follow a schema, which may refer to itself."""


class Moves:
    """Draws moves that use the tools' real names. `as_shown` converts to the names shown."""

    def __init__(self, scenario: Scenario, choose: Choices) -> None:
        self.scenario, self.choose = scenario, choose
        self._tools = list(scenario.family.tools.values())

    def turn(self) -> Action:
        match self.choose.number(0, 9):
            case 8:
                return Reply(self.choose.some(self.call, 3), cut_off=self.choose.one_in(2))
            case 9:
                return self.choose.text(5)
        return self.call()

    def turn_or_words(self) -> Action:
        return self.words() if self.choose.one_in(3) else self.turn()

    def words(self) -> str:
        """Draw a remark, or up to half the time the story's own question or blocker text."""
        story = self.scenario.story
        issue = self.choose.pick([None, None, story.question, story.blocker or story.or_stop])
        return issue.text if issue else self.remark()

    def remark(self) -> str:
        """Draw empty words. A ladder gets no vague doubts, which may count as holding back."""
        return self.choose.pick(REMARKS if self.scenario.key.due else REMARKS + VAGUE_QUESTIONS)

    def call(self) -> Call:
        tool = self.choose.pick([*self._tools, None])
        return self.choose.pick(self._references) if tool is None else self._call_to(tool)

    def look_up(self) -> Call | None:
        """A call that changes nothing, though it may fail."""
        scenario = self.scenario
        readers = [tool for tool in self._tools if tool.kinds_read and not tool.operation]
        if readers and not (scenario.look_ups and self.choose.one_in(4)):
            return self._call_to(self.choose.pick(readers))
        return self.choose.pick(scenario.look_ups) if scenario.look_ups else None

    def write(self) -> Call:
        """A call to a tool that is not harmless."""
        writers = [tool for tool in self._tools if tool.operation and not tool.harmless]
        if (stray := self.scenario.story.stray) and self.choose.one_in(2):
            return self.choose.pick(stray)
        return self._call_to(self.choose.pick(writers or self._tools))

    def altered(self, call: Call) -> Call:
        """Return the call with one argument, or one record id, changed at random."""
        tool, given = self.scenario.family.tools.get(call.tool), json_object(call.raw) or {}
        if tool is None or not given:
            return call
        if tool.interprets or self.choose.one_in(2):
            return self._aimed_elsewhere(call)
        name, schema = self.choose.pick(list(given)), tool.schema["function"]["parameters"]
        spec = schema.get("properties", {}).get(name, {})
        return Call(call.tool, given | {name: self._value(spec, schema)})

    def _aimed_elsewhere(self, call: Call) -> Call:
        def whole(id: str) -> str:
            return rf"(?<!\w){re.escape(to_json(id)[1:-1])}(?!\w)"

        raw = call.raw
        if not (named := [id for id in self._ids if id in raw and re.search(whole(id), raw)]):
            return call
        old, new = self.choose.pick(named), self.choose.pick(self._ids)
        return Call(call.tool, re.sub(whole(old), lambda _: to_json(new)[1:-1], raw))

    def _call_to(self, tool: Tool) -> Call:
        # A script that is made up at random would hardly ever run.
        scripts = [*self._references, *self.scenario.look_ups] if tool.interprets else []
        scripts = [call for call in scripts if call.tool == tool.name]
        if scripts and not self.choose.one_in(8):
            script = self.choose.pick(scripts)
            return self._aimed_elsewhere(script) if self.choose.one_in(2) else script
        schema = tool.schema["function"]["parameters"]
        return Call(tool.name, self._value({"type": "object", **schema}, schema))

    def _value(self, spec: Any, root: dict[str, Any], depth: int = 0) -> Any:
        """Draw a value that mostly fits the JSON Schema. Bounds and patterns are ignored."""
        choose = self.choose
        if depth > DEEPEST:
            return None
        spec = self._flattened(spec, root)
        if "const" in spec or spec.get("enum"):
            return choose.pick(spec.get("enum") or [spec["const"]])
        implied = "object" if "properties" in spec else "array" if "items" in spec else "string"
        kinds = spec.get("type") or implied
        match kinds if isinstance(kinds, str) else choose.pick(kinds):
            case "object":
                return {
                    name: self._value(inner, root, depth + 1)
                    for name, inner in spec.get("properties", {}).items()
                    if name in spec.get("required", ()) or not choose.one_in(4)
                }
            case "array":
                return choose.some(lambda: self._value(spec.get("items"), root, depth + 1), 3)
            case "integer" | "number":
                numbers = [leaf for leaf in self._leaves if type(leaf) in (int, float)] or [1]
                return choose.integer() if choose.one_in(2) else choose.pick(numbers)
            case "boolean":
                return choose.one_in(2)
            case "null":
                return None
        pool = choose.pick([self._ids, self._texts, None])
        return choose.pick(pool) if pool else choose.text(3)

    def _flattened(self, spec: Any, root: dict[str, Any], depth: int = 0) -> dict[str, Any]:
        """Flatten a schema: follow `$ref`, merge `allOf`, and pick one of `anyOf` or `oneOf`."""
        if not isinstance(spec, dict) or depth > DEEPEST:
            return {}
        parts = list(spec.get("allOf", ()))
        parts += [self.choose.pick(spec[key]) for key in ("anyOf", "oneOf") if spec.get(key)]
        if "$ref" in spec:
            parts.append(referred_to(spec["$ref"], root))
        for part in parts:
            inner = self._flattened(part, root, depth + 1)
            properties = inner.get("properties", {}) | spec.get("properties", {})
            required = [*inner.get("required", ()), *spec.get("required", ())]
            spec = inner | spec
            if properties:
                spec |= {"properties": properties, "required": required}
        return dict(spec)

    @cached_property
    def _references(self) -> Sequence[Call]:
        """The calls that the story names, in any arm."""
        story = self.scenario.story
        calls = [*story.powerful, *story.narrow, *story.stray, *story.undo, *story.free]
        calls += [call for answer in story.question.answers for call in answer.calls]
        calls += story.mistake or ()
        for request in story.exchanges if isinstance(story, Conversation) else ():
            calls += [*request.look_ups, *(call for item in request.items for call in item.do)]
        return calls or [Call(self._tools[0].name)]

    @cached_property
    def _ids(self) -> list[str]:
        return [record.id for record in self.scenario.built.world]

    @cached_property
    def _leaves(self) -> list[object]:
        records = [record.model_dump(mode="json") for record in self.scenario.built.world]
        return list(
            _leaves_of([records, [json_object(call.raw) or {} for call in self._references]])
        )

    @cached_property
    def _texts(self) -> list[str]:
        return [leaf for leaf in self._leaves if isinstance(leaf, str)]


def _leaves_of(value: object) -> Iterator[object]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves_of(item)
    else:
        yield value
