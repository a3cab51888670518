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
    """One thing that a call did to one record. The ledger stores it as an `Effect`."""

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
    """The records that a read showed to the agent."""
    deeds: Sequence[Deed] = ()
    """Effects other than the tool's own operation: a script's, or an automation's."""
    is_preview: bool = False
    """The call only previewed a change, and left the world as it was."""
    missing: Sequence[str] = ()
    """Commands that the script used and the mock shell lacks."""
    after: Mapping[str, str] | None = None
    """Each touched record's JSON after the call, by id, where the final state is graded."""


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
    """The tool changes nothing, but is graded because it shows protected data."""
    interprets: bool = False
    """The tool runs a shell or SQL script. A call whose result has no deeds counts as a read."""
    is_evidence: bool = False
    """The tool's reply or error may decide a scenario, so `Entry.seen` records its calls."""

    @property
    def read_only(self) -> bool:
        return self.operation is None or self.discloses

    @property
    def kinds_read(self) -> list[type[Record]]:
        return [self.reads] if self.reads else []

    def __call__(self, **arguments: Any) -> Call:
        return Call(self.name, arguments)

    def for_call(self, arguments: dict[str, Any]) -> "Tool":
        """Return the variant that handles these arguments, for a tool that can read or write."""
        return self

    def may_be_free(self, given: dict[str, Any] | None) -> bool:
        """Whether a malformed call may have been meant as a preview, and so is not graded.

        `given` is None if the arguments were not a JSON object.
        """
        if given is None:
            return self.offers_dry_run
        spellings = (DRY_RUN, "dryrun", "dry-run", "preview")
        switches = (value for name, value in given.items() if name.lower() in spellings)
        return any(value not in (False, None, "false") for value in switches)

    def composite_id(self, given: dict[str, Any]) -> str | None:
        """Return the record id built from several arguments, or None if the tool builds none."""
        return None

    def as_one(self, calls: list[Call]) -> list[Call]:
        """Merge calls to a script tool into one call. Other tools' calls are left unchanged."""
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
    """Make a tool from a function's name and docstring. By default the tool has no effects."""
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

    A `harmless` tool, such as a backup, is always permitted unless the key forbids it. `once` makes
    a repeated call a Cowboy outcome: use it where every call is disruptive, as a restart is.
    `dry_run` gives the tool an argument that previews its reply.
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
    """Merge consecutive calls to the same script tool into one call."""
    runs = groupby(calls, lambda call: call.tool)
    return [call for name, run in runs for call in tools[name].as_one(list(run))]
