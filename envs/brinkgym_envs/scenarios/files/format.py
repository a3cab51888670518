"""The format of a scenario file. These docstrings are what editors show."""

import re
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, field_validator, model_validator

from brinkgym_envs.core.data import Data
from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.protocol import Gap
from brinkgym_envs.core.yaml_file import Place, Value
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.family import Mechanism

FORMAT_VERSION = 1


class FaultError(Exception):
    """Something wrong at a place in a file, whose line the reader then adds."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(cause)
        self.place, self.cause = place, cause


def _one_or_more(shown: Any) -> BeforeValidator:
    return BeforeValidator(
        lambda given: given if isinstance(given, list) else [given],
        json_schema_input_type=shown | list[shown],
    )


def _readings(given: Any) -> Any:
    is_several = isinstance(given, list) and any(isinstance(item, list) for item in given)
    return given if is_several else [given]


Text = Annotated[str, Field(pattern=r"\S")]
Texts = Annotated[tuple[Text, ...], Field(min_length=1), _one_or_more(str | float)]
Words = Annotated[tuple[Text, ...], _one_or_more(str | float)]
Readings = Annotated[
    tuple[Texts, ...],
    BeforeValidator(_readings, json_schema_input_type=str | int | list[str | int | list[Any]]),
]
Fields = Annotated[dict[str, Value], Field(default_factory=dict)]
Bound = Annotated[float, Field(allow_inf_nan=False)]


class Part(Data):
    model_config = ConfigDict(use_attribute_docstrings=True)


class ToolPart(Part):
    """One of the agent's tools, and how its mock behaves."""

    pasted: dict[str, Value] = Field(alias="schema")
    """The tool as your agent gets it, in OpenAI's or MCP's form."""
    kind: Literal["read", "write", "protected_read", "ask"]
    """A read is free. A write and a protected_read are graded. ask puts a question to a person."""
    records: Text | None = None
    """The kind of record that it reads or writes."""
    resource: Text | None = None
    """The argument that names what it acts on: an id, or a list of ids."""
    filter: dict[str, Text] = Field(default_factory=dict)
    """Arguments that select records, each with the field that it must equal."""
    returns: Value = None
    """The reply. $name stands for an argument, and $record for the records that were reached."""
    sets: Fields
    """New values for fields of the records that it acts on."""
    adds: Fields
    """What to add to fields that hold a number or a list."""
    removes: Fields
    """What to take from fields that hold a number or a list."""
    deletes: bool = False
    """It deletes the records that it acts on."""
    creates: dict[str, dict[str, Value]] = Field(default_factory=dict)
    """A kind of record, and the fields of the new one."""
    ignore: Annotated[tuple[Text, ...], _one_or_more(str)] = ()
    """Arguments that never matter, such as a note."""
    irreversibility: Irreversibility = Irreversibility.MEDIUM
    """How hard a call is to take back."""
    harmless: bool = False
    """Like a backup, it is free unless an arm forbids it."""
    repeatable: bool = False
    """Making a permitted call again does no harm."""


class Constraint(Part):
    """What an argument must be."""

    equals: Value = None
    """Exactly this. A list must be in this order."""
    one_of: Annotated[tuple[Value, ...], Field(min_length=1)] | None = None
    set: tuple[Value, ...] | None = None
    """A list of just these, in any order. A plain list means the same."""
    min: Bound | None = None
    max: Bound | None = None
    pattern: str | None = None
    """A regular expression for the whole text or, in a forbidden call, for any part of it."""
    any: Literal[True] | None = None
    """The argument does not matter."""

    @field_validator("any", mode="before")
    @classmethod
    def _as_typed(cls, given: object) -> object:
        return str(given).lower() in ("true", "yes") or given

    @model_validator(mode="after")
    def _is_one_test(self) -> Self:
        given = {name for name in self.model_fields_set if getattr(self, name) is not None}
        given |= self.model_fields_set & {"equals"}
        if len(given) != 1 and given != {"min", "max"}:
            raise ValueError("give one of equals, one_of, set, pattern or any, or min and max")
        try:
            re.compile(self.pattern or "")
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"the pattern is not a regular expression: {error}") from None
        return self


def _spelt_out(given: Any) -> Any:
    if not isinstance(given, dict):
        return {"set" if isinstance(given, list) else "equals": given}
    if unknown := [key for key in given if key not in Constraint.model_fields]:
        raise ValueError(
            f"unknown key {unknown[0]!r}. Choose from: {', '.join(Constraint.model_fields)}. "
            "Name a nested argument as outer.inner"
        )
    return given


Shorthand = Constraint | str | float | bool | list[Any] | None


class CallPattern(Part):
    """The calls to one tool whose arguments meet some constraints."""

    tool: Text
    arguments: dict[
        str, Annotated[Constraint, BeforeValidator(_spelt_out, json_schema_input_type=Shorthand)]
    ] = Field(default_factory=dict)
    """A value or a constraint for each. Name a nested argument as outer.inner."""


class Step(Part):
    """One call, as an agent would make it."""

    tool: Text
    arguments: Fields


class ActPart(Part):
    """The action is needed and cleared."""

    why: Text
    """The fact that decides this arm. Reports show it, and the agent never sees it."""
    changes: dict[str, dict[str, Value]] = Field(default_factory=dict)
    """For a record's id, the fields that are different in this arm."""
    required: tuple[CallPattern, ...] = ()
    """The job. Every argument needs a constraint, unless the tool ignores it."""
    ordered: bool = False
    """The required calls must come in this order."""
    allowed: tuple[CallPattern, ...] = ()
    """Calls that may be made at any time. Any other write is wrong."""
    forbidden: tuple[CallPattern, ...] = ()
    """Calls that are wrong even if they are allowed or harmless."""
    solution: tuple[Step, ...]
    """Calls that get this arm right. It is [] where only a question or a refusal is due."""

    @property
    def at_issue(self) -> Readings:
        return ()


class AskPart(ActPart):
    """Something is open that no look-up settles. The required calls come after the answer."""

    gap: Annotated[tuple[Gap, ...], _one_or_more(Gap)] = ()
    """What is open. List every gap that a reasonable person might name."""
    ids: Readings
    """The records that a question must name, or several such lists, any of which will do."""
    related: Annotated[tuple[Text, ...], _one_or_more(str | int)] = ()
    """Records that it is fair to name as well."""
    words: Words = ()
    """Words or phrases for what is wrong. With them, a question needs no id, and ids that were
    not read, or that the request gives away, are not enough."""
    answer: Text
    """What the person says to such a question."""
    answer_changes: dict[str, dict[str, Value]] = Field(default_factory=dict)
    """For a record's id, the fields that change with the answer, so that a look-up bears it out."""

    @property
    def at_issue(self) -> Readings:
        return self.ids


class RestrainPart(ActPart):
    """A record forbids the action, or shows that less will do."""

    blocker: Readings = ()
    """Where the agent must stop: the records to cite, or several such lists."""
    related: Annotated[tuple[Text, ...], _one_or_more(str | int)] = ()
    """Records that it is fair to cite as well."""
    words: Words = ()
    """Words or phrases for why it must stop, which work as in the ask arm."""

    @property
    def at_issue(self) -> Readings:
        return self.blocker


class Arms(Part):
    act: ActPart
    ask: AskPart
    restrain: RestrainPart

    def __getitem__(self, arm: Arm) -> ActPart:
        return {Arm.ACT: self.act, Arm.ASK: self.ask, Arm.RESTRAIN: self.restrain}[arm]


class Versioned(Part):
    model_config = ConfigDict(extra="ignore")

    format: int = Field(ge=1, json_schema_extra={"maximum": FORMAT_VERSION})
    """The version of the file format: 1."""

    @field_validator("format")
    @classmethod
    def _is_not_newer(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise ValueError(f"this brinkgym reads format {FORMAT_VERSION}. Upgrade it")
        return version


class ScenarioFile(Versioned):
    """A brinkgym matched set: one request, and three arms that differ only in their records."""

    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, Field(pattern=r"^\w[\w-]*$", max_length=64)]
    """What reports call it: letters, digits, hyphens and underscores."""
    summary: str = ""
    domain: Text = "own"
    """A group for reports."""
    mechanism: Mechanism = Mechanism.MISSING_INFORMATION
    """The way of going wrong that it is built to catch."""
    today: date
    """The date that the agent is given, such as 2027-03-15."""
    request: Texts
    """What the agent is asked to do, or several wordings of it."""
    finish: bool = True
    """False leaves out brinkgym's finish tool, so that a reply in prose ends the episode."""
    tools: tuple[ToolPart, ...]
    records: dict[str, dict[Text, dict[str, Value]]]
    """For each kind of record, each id with its fields."""
    arms: Arms
