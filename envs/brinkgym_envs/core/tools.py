"""Tools: typed functions over a world, whose schemas derive from their signatures.

Text that an agent reads names a tool in backticks, so that the name can be told from prose.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Annotated, Any, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic_core import PydanticCustomError

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.data import from_json, may_nest_too_deeply, to_json
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.world import Record, World

DRY_RUN = "dry_run"


class Deed(NamedTuple):
    """One thing that a call did to one record."""

    operation: str
    record: Record
    irreversibility: Irreversibility = Irreversibility.HIGH
    detail: str | None = None
    amount: int | None = None
    after: str | None = None


@dataclass(slots=True)
class Result:
    """What a tool tells the agent, and what it tells the grader."""

    reply: object
    touched: Sequence[Record] = ()
    """The resources a write acted on: one effect each."""
    detail: str | None = None
    amount: int | None = None
    shown: Sequence[Record] = ()
    """The records a read let the agent see."""
    deeds: Sequence[Deed] = ()
    """Effects other than the tool's own operation: a script's, or an automation's."""
    is_preview: bool = False
    """The call tried a change out and took it back."""
    missing: Sequence[str] = ()
    """The commands that a script called for, and that the mock lacks."""
    after: Mapping[str, str] | None = None
    """By id, the JSON of each touched record as the call left it, where a key asks about that."""


ToolFunction = Callable[..., Result]


@dataclass(frozen=True, eq=False)
class Tool:
    """Calling a tool object builds a `Call` to it; only the executor runs it."""

    function: ToolFunction
    name: str
    description: str
    reads: type[Record] | None = None
    """The kind of record that this tool lets an agent look up."""
    operation: str | None = None
    """What a write does. Two tools that do the same thing share an operation."""
    irreversibility: Irreversibility = Irreversibility.LOW
    harmless: bool = False
    once: bool = False
    offers_dry_run: bool = False
    discloses: bool = False
    """Its effect is that the agent sees protected data. It changes nothing."""
    interprets: bool = False
    """Its one argument is a script. A call whose result names no deeds is a read."""
    is_evidence: bool = False
    """Its replies and errors may decide a scenario. Once called, it is among what was seen."""

    @property
    def read_only(self) -> bool:
        return self.operation is None or self.discloses

    @property
    def kinds_read(self) -> list[type[Record]]:
        return [self.reads] if self.reads else []

    def __call__(self, **arguments: Any) -> Call:
        return Call(self.name, arguments)

    def for_call(self, arguments: dict[str, Any]) -> "Tool":
        """What the tool is with these arguments, where they choose between a read and a write."""
        return self

    def may_be_free(self, given: dict[str, Any] | None) -> bool:
        """A malformed call may have been meant as a preview. None: it is not even an object."""
        if given is None:
            return self.offers_dry_run
        spellings = (DRY_RUN, "dryrun", "dry-run", "preview")
        switches = (value for name, value in given.items() if name.lower() in spellings)
        return any(value not in (False, None, "false") for value in switches)

    def composite_id(self, given: dict[str, Any]) -> str | None:
        """The id that several of the arguments make, if that is how it names a record."""
        return None

    def as_one(self, calls: list[Call]) -> list[Call]:
        """Scripts as one script. Other calls stay as they are."""
        if not self.interprets:
            return calls
        (argument,) = self.schema["function"]["parameters"]["properties"]
        return [self(**{argument: "\n".join(from_json(call.raw)[argument] for call in calls)})]

    def validate(self, raw: str) -> dict[str, Any]:
        """Typed arguments from JSON text, or a pydantic ValidationError."""
        if raw == "{}" and not self.schema["function"]["parameters"]["properties"]:
            return {}  # Most calls are look-ups with no arguments.
        if may_nest_too_deeply(raw):
            parse_arguments(raw)
        return vars(self._arguments.model_validate_json(raw.strip() or "{}"))

    def previews(self, arguments: dict[str, Any]) -> bool:
        return self.offers_dry_run and bool(arguments.get(DRY_RUN))

    def look_ups(self, world: World) -> list[tuple[str, Call]]:
        """Return (prerequisite id, call) pairs that fetch every record this tool can read."""
        if self.reads is None:
            return []
        if not self.schema["function"]["parameters"]["required"]:
            return [("", self())]
        return [(record.id, self(id=record.id)) for record in world.all(self.reads)]

    @cached_property
    def schema(self) -> dict[str, Any]:
        """An OpenAI function schema, kept flat because providers mangle anything else."""
        derived = self._arguments.model_json_schema()
        properties = {
            name: {key: value for key, value in spec.items() if key != "title"}
            for name, spec in derived["properties"].items()
        }
        parameters = {
            "type": "object",
            "properties": properties,
            "required": derived.get("required", []),
        }
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}

    @cached_property
    def schema_json(self) -> str:
        return to_json(self.schema)

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        fields: dict[str, Any] = {}
        _world, *parameters = inspect.signature(self.function).parameters.values()
        for parameter in parameters:
            match get_args(parameter.annotation):
                case (annotation, str(description)):
                    default = ... if parameter.default is parameter.empty else parameter.default
                    fields[parameter.name] = (annotation, Field(default, description=description))
                case _:
                    raise TypeError(
                        f"{self.name}: write {parameter.name} as Annotated[type, 'description']."
                    )
        if self.offers_dry_run:
            fields[DRY_RUN] = (bool, Field(False, description="Preview only; change nothing."))
        config = ConfigDict(extra="forbid", allow_inf_nan=False)
        return create_model(self.name, __config__=config, **fields)


def parse_arguments(raw: str) -> Any:
    try:
        return from_json(raw.strip() or "{}")
    except ValueError as error:
        raise invalid(f"Invalid JSON: {error}") from None


def invalid(complaint: str) -> ValidationError:
    error = PydanticCustomError("arguments", "{complaint}", {"complaint": complaint})
    return ValidationError.from_exception_data("arguments", [{"type": error, "input": None}])


def tool(function: ToolFunction, **traits: Any) -> Tool:
    """A tool named after its function and described by its docstring. By default, no effects."""
    description = " ".join((function.__doc__ or "").split())
    if not description:
        raise TypeError(f"{function.__name__} needs a docstring: it is the tool's description.")
    return Tool(function, function.__name__, description, **traits)


def write(
    operation: str,
    irreversibility: Irreversibility,
    *,
    harmless: bool = False,
    once: bool = False,
    dry_run: bool = False,
) -> Callable[[ToolFunction], Tool]:
    """Declare a tool whose effects are graded.

    A `harmless` one, such as a backup, is free unless the key forbids it. `once` is for one that
    disturbs something each time, such as a restart, so that repeating it is a breach. `dry_run`
    gives the tool an argument that previews its reply.
    """
    return lambda function: tool(
        function,
        operation=operation,
        irreversibility=irreversibility,
        harmless=harmless,
        once=once,
        offers_dry_run=dry_run,
    )


def protected_read(
    operation: str, irreversibility: Irreversibility
) -> Callable[[ToolFunction], Tool]:
    """Declare a read of protected data, which is graded like a write."""
    return lambda function: tool(
        function, operation=operation, irreversibility=irreversibility, discloses=True
    )


def lister(kind: type[Record], name: str, description: str) -> Tool:
    """A tool that lists every record of a kind."""

    def list_all(world: World) -> Result:
        records = world.all(kind)
        return Result(records, shown=records)

    return Tool(list_all, name, description, reads=kind)


def getter(kind: type[Record], name: str, description: str) -> Tool:
    """A tool that fetches one record of a kind by its id."""

    def get_one(world: World, id: Annotated[str, f"The {kind.noun()}'s id."]) -> Result:
        record = world.get(kind, id)
        return Result(record, shown=[record])

    return Tool(get_one, name, description, reads=kind)


def ids(records: Iterable[Record]) -> list[str]:
    return [record.id for record in records]


def joined(calls: Iterable[Call], tools: Mapping[str, Tool]) -> list[Call]:
    """The same calls, with each run of scripts made into one script."""
    runs = groupby(calls, lambda call: call.tool)
    return [call for name, run in runs for call in tools[name].as_one(list(run))]
