"""A scenario file's tool. Its pasted schema is shown unchanged, and validates each call."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import from_json
from brinkgym_envs.core.tools import DRY_RUN, Tool, invalid, parse_arguments
from brinkgym_envs.core.world import Record, World
from brinkgym_envs.grading.match import Match, canonical, faults, value_at, whole
from brinkgym_envs.scenarios.files.format.tools import ToolPart
from brinkgym_envs.scenarios.files.parameters import Parameters
from brinkgym_envs.scenarios.files.selection import key_parts
from brinkgym_envs.scenarios.files.templates import as_text, filled, listed, slots, unfilled


@dataclass(frozen=True, eq=False, kw_only=True)
class FileTool(Tool):
    part: ToolPart
    parameters: Parameters
    options: dict[str, Any]
    """Other provider options from the pasted schema, such as `strict`."""
    annotations: dict[str, Any]
    """MCP's hints, such as `destructiveHint`."""
    example: dict[str, Any]
    """Sample arguments, for when a scripted policy has to make up a call."""
    cases: tuple["FileTool", ...] = ()
    """If the tool has cases: a variant of the tool for each, and last the default variant."""
    when: dict[str, Match] = field(default_factory=dict)
    """On a case: the tests that a call's arguments must pass to select it."""
    fixed: dict[str, Any] = field(default_factory=dict)
    """On a case: example arguments that select it."""

    @property
    def behaviours(self) -> tuple["FileTool", ...]:
        return self.cases or (self,)

    @property
    def kinds_read(self) -> list[type[Record]]:
        return list(dict.fromkeys(case.reads for case in self.behaviours if case.reads))

    def for_call(self, arguments: dict[str, Any]) -> "FileTool":
        return next((case for case in self.cases if not faults(case.when, arguments)), self)

    def case_of(self, call: Call) -> "FileTool":
        """Return the variant that handles a call. The call must be well formed."""
        return self.for_call(self.validate(call.raw))

    def may_be_free(self, given: dict[str, Any] | None) -> bool:
        """Also True if the call selects a read, or its arguments do not show whether it does."""
        if super().may_be_free(given):
            return True
        if not self.cases or all(case.operation for case in self.cases):
            return False
        parameters, schema = self.parameters, self.parameters.schema
        for path in {path for case in self.cases for path in case.when}:
            if (value := value_at(given, path)) is None:
                if given is None or path in parameters.required(schema):
                    return True
            elif parameters.complaint(value, parameters.at(path)):
                return True
        return self.for_call(parameters.completed(given, schema)).operation is None

    def composite_id(self, given: dict[str, Any]) -> str | None:
        return as_text(filled(self.part.resource, given)) if key_parts(self.part) else None

    def as_one(self, calls: list[Call]) -> list[Call]:
        return calls

    @cached_property
    def schema(self) -> dict[str, Any]:
        function: dict[str, Any] = {"name": self.name, "description": self.description}
        function |= {"parameters": self.parameters.schema, **self.options}
        return {"type": "function", "function": function}

    @property
    def ignored(self) -> tuple[str, ...]:
        return (*self.part.ignore, *[DRY_RUN] * self.offers_dry_run)

    @property
    def switches(self) -> list[str]:
        """The boolean arguments that make a call ungraded. Rules need not constrain them."""
        free = (path for case in self.cases if not case.operation for path in case.when)
        return [p for p in free if self.parameters.types(self.parameters.at(p)) == {"boolean"}]

    @property
    def idle_arguments(self) -> list[str]:
        """For a read tool: the arguments that do not affect its reply and are not in `ignore`."""
        reads = [case.part for case in self.behaviours if case.reads]
        if len(reads) < len(self.behaviours) or any(part.function for part in reads):
            return []
        paths = [path for case in self.cases for path in case.when]
        for part in reads:
            paging = part.paging.arguments if part.paging else ()
            paths += [part.resource or "", *key_parts(part), *part.search, *paging, *part.ignore]
            paths += slots([part.returns, part.error])
            is_always_named = part.resource in self.parameters.required(self.parameters.schema)
            paths += () if is_always_named and not part.not_found else part.filter
        heeded = {*paths, *(path.partition(".")[0] for path in paths)}
        return [
            name
            for name in self.parameters.properties(self.parameters.schema)
            if name not in heeded
        ]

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
        # Reject arguments that the schema does not list, since no rule could constrain them.
        for path in parameters.unknown(arguments, schema):
            raise invalid(f"{path}: There is no such argument")
        return dict(whole(parameters.completed(arguments, schema)))

    def call(self, arguments: dict[str, Any]) -> Call:
        """Build a call, converting YAML values to the types that the schema expects."""
        return Call(self.name, self.parameters.typed(arguments, self.parameters.schema))

    def call_with(self, values: dict[str, Any], base: dict[str, Any]) -> Call:
        """Build a call from `base`, with `values` set by path and wrapped in a list if needed."""
        for path, value in values.items():
            is_list = "array" in self.parameters.types(self.parameters.at(path))
            base = self._with(base, path, listed(value) if is_list else value)
        return self.call(base)

    def look_ups(self, world: World) -> list[tuple[str, Call]]:
        found = {
            call.raw: (lead, call)
            for case in self.behaviours
            for lead, call in case._own_look_ups(world)
        }
        # Made-up arguments may select a case that is not a read. Drop those calls.
        return [pair for raw, pair in found.items() if self._is_a_read(from_json(raw))]

    def _is_a_read(self, arguments: dict[str, Any]) -> bool:
        completed = self.parameters.completed(arguments, self.parameters.schema)
        return self.for_call(completed).reads is not None

    def _own_look_ups(self, world: World) -> list[tuple[str, Call]]:
        if self.reads is None:
            return []
        part, required = self.part, self.parameters.required(self.parameters.schema)
        base = {name: value for name, value in self.example.items() if name in required}
        base |= {path: "" for path in part.search if path in required}
        for path, value in self.fixed.items():
            base = self._with(base, path, value)
        is_simple = part.resource and not key_parts(part)
        needed = {}
        for path, name in (part.filter | ({str(part.resource): "id"} if is_simple else {})).items():
            if "null" in self.parameters.types(self.parameters.at(path)):
                base = self._with(base, path, None)
            elif path.partition(".")[0] in required:
                needed[path] = name
        if not (part.records and (needed or key_parts(part))):
            return [("", call) for call in self._every_page(base, len(world.all(self.reads)))]
        calls = []
        for record in world.all(self.reads):
            fields = record.model_dump(mode="json")
            values = {path: next(iter(listed(fields.get(f))), None) for path, f in needed.items()}
            values |= unfilled(str(part.resource), record.id) if key_parts(part) else {}
            lead = as_text(next(iter(values.values()), ""))
            arguments = from_json(self.call_with(values, base).raw)
            calls += [
                (lead, call) for call in self._every_page(arguments, len(world.all(self.reads)))
            ]
        return calls

    def _every_page(self, arguments: dict[str, Any], count: int) -> list[Call]:
        """Return the calls that fetch `count` records, in as few pages as the tool allows."""
        paging = self.part.paging
        if paging is None or not (paging.default or paging.size):
            return [self.call(arguments)]
        size = paging.default or count
        if paging.size:
            most = self.parameters.given(self.parameters.at(paging.size), "maximum")
            size = max(1, int(min([count, *most])))
            arguments = self._with(arguments, paging.size, size)
        starts = range(0, count, size) if paging.page or paging.offset else [0]
        path = paging.page or paging.offset
        pages = [start // size + 1 if paging.page else start for start in starts]
        return [self.call_with({path: page} if path else {}, arguments) for page in pages]

    def question(self, words: str) -> Call:
        """Build a call to this ask tool, with `words` in its first free-text argument."""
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
