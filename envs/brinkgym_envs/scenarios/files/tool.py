"""A tool whose schema was pasted: shown as it is, and validated by that schema."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.tools import DRY_RUN, Tool, invalid, parse_arguments
from brinkgym_envs.core.world import World
from brinkgym_envs.grading.match import canonical, whole
from brinkgym_envs.scenarios.files.format import ToolPart
from brinkgym_envs.scenarios.files.mock import listed
from brinkgym_envs.scenarios.files.parameters import Parameters
from brinkgym_envs.scenarios.files.templates import as_text, slots


@dataclass(frozen=True, eq=False, kw_only=True)
class FileTool(Tool):
    part: ToolPart
    parameters: Parameters
    options: dict[str, Any]
    """What else the pasted function says to a provider, such as `strict`."""
    annotations: dict[str, Any]
    """MCP's hints, such as `destructiveHint`."""
    example: dict[str, Any]
    """Arguments for a call that a script has to make up."""

    @cached_property
    def schema(self) -> dict[str, Any]:
        function: dict[str, Any] = {"name": self.name, "description": self.description}
        function |= {"parameters": self.parameters.schema, **self.options}
        return {"type": "function", "function": function}

    @property
    def ignored(self) -> tuple[str, ...]:
        return (*self.part.ignore, *[DRY_RUN] * self.offers_dry_run)

    @property
    def idle_arguments(self) -> list[str]:
        """Of a read: those that make no difference to its reply, and are not said to be ignored."""
        part = self.part
        paths = [part.resource or "", *part.filter, *part.ignore, *slots(part.returns)]
        heeded = {*paths, *(path.partition(".")[0] for path in paths)}
        names = self.parameters.properties(self.parameters.schema) if part.kind == "read" else ()
        return [name for name in names if name not in heeded]

    def validate(self, raw: str) -> dict[str, Any]:
        parameters, schema = self.parameters, self.parameters.schema
        arguments: dict[str, Any] = whole(parse_arguments(raw))
        try:
            canonical(arguments)  # Refuses a number too large to hold.
        except ValueError as error:
            raise invalid(f"Invalid JSON: {error}") from None
        if not isinstance(arguments, dict):
            raise invalid("They must be a JSON object")
        if complaint := parameters.complaint(arguments, schema):
            raise invalid(complaint)
        # No rule could speak of an argument that the schema never mentions.
        for path in parameters.unknown(arguments, schema):
            raise invalid(f"{path}: There is no such argument")
        return dict(whole(parameters.completed(arguments, schema)))

    def call(self, arguments: dict[str, Any]) -> Call:
        """With values from the file as the types that the schema expects."""
        return Call(self.name, self.parameters.typed(arguments, self.parameters.schema))

    def call_with(self, values: dict[str, Any], base: dict[str, Any]) -> Call:
        """`base`, with one value or a list of one at each of some paths."""
        for path, value in values.items():
            is_list = "array" in self.parameters.types(self.parameters.at(path))
            base = self._with(base, path, listed(value) if is_list else value)
        return self.call(base)

    def look_ups(self, world: World) -> list[tuple[str, Call]]:
        if self.reads is None:
            return []
        selectors = self.part.filter | ({self.part.resource: "id"} if self.part.resource else {})
        required = self.parameters.required(self.parameters.schema)
        base = {name: value for name, value in self.example.items() if name in required}
        needed = {}
        for path, field in selectors.items():
            if "null" in self.parameters.types(self.parameters.at(path)):
                base = self._with(base, path, None)
            elif path.partition(".")[0] in required:
                needed[path] = field
        if not needed:
            return [("", self.call(base))]
        calls = {}
        for record in world.all(self.reads):
            fields = record.model_dump(mode="json")
            values = {path: next(iter(listed(fields.get(f))), None) for path, f in needed.items()}
            call = self.call_with(values, base)
            calls[call.raw] = (as_text(next(iter(values.values()))), call)
        return list(calls.values())

    def question(self, words: str) -> Call:
        """For an ask tool: these words, in its first argument that takes any text."""
        parameters = self.parameters
        free = [
            name
            for name, spec in parameters.properties(parameters.schema).items()
            if "string" in parameters.types(parameters.item(spec))
            and not parameters.given(parameters.item(spec), "enum")
        ]
        free.sort(key=lambda name: name not in self.example)
        return self.call_with(dict.fromkeys(free[:1], words), self.example)

    def _with(self, arguments: dict[str, Any], path: str, value: Any) -> dict[str, Any]:
        is_whole_name = path in self.parameters.properties(self.parameters.schema)
        first, _, rest = (path, "", "") if is_whole_name else path.partition(".")
        return arguments | {first: _nested(arguments.get(first), rest, value)}


def _nested(outer: Any, path: str, value: Any) -> Any:
    if not path:
        return value
    first, _, rest = path.partition(".")
    fields = outer if isinstance(outer, dict) else {}
    return fields | {first: _nested(fields.get(first), rest, value)}
