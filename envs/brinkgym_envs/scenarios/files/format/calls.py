"""How a scenario file describes tool calls and constrains their arguments."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from brinkgym_envs.core.yaml_file import Value
from brinkgym_envs.scenarios.files.format.values import Fields, Part, Text, new

Bound = Annotated[float, Field(allow_inf_nan=False)]


class Constraint(Part):
    """What an argument must be."""

    equals: Value = None
    """Exactly this value. A list must be in this order."""
    one_of: Annotated[tuple[Value, ...], Field(min_length=1)] | None = None
    set: tuple[Value, ...] | None = None
    """A list of exactly these items, in any order. A plain list is shorthand for this."""
    min: Bound | None = None
    max: Bound | None = None
    pattern: str | None = None
    """A regular expression for the whole text or, in a forbidden call, for any part of it."""
    items: "Rows | None" = new()
    """A list with one object matching each of these sets of constraints, in any order."""
    any: Literal[True] | None = None
    """The argument does not matter."""

    @property
    def values(self) -> list[Any] | None:
        """The values listed by `equals`, `one_of` or `set`, or None for any other constraint."""
        if "equals" in self.model_fields_set:
            return [self.equals]
        values = self.set if self.one_of is None else self.one_of
        return None if values is None else list(values)

    @property
    def example(self) -> Any:
        """A value that meets the constraint, or None if the constraint lists no value."""
        if self.items:
            return [examples(row) for row in self.items]
        return self.values if self.set is not None else next(iter(self.values or ()), None)

    @field_validator("any", mode="before")
    @classmethod
    def _as_typed(cls, given: object) -> object:
        return str(given).lower() in ("true", "yes") or given

    @model_validator(mode="after")
    def _is_one_test(self) -> Self:
        given = {name for name in self.model_fields_set if getattr(self, name) is not None}
        given |= self.model_fields_set & {"equals"}
        if len(given) != 1 and given != {"min", "max"}:
            raise ValueError(
                "give one of equals, one_of, set, pattern, items or any, or min and max"
            )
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
Constraints = dict[
    str, Annotated[Constraint, BeforeValidator(_spelt_out, json_schema_input_type=Shorthand)]
]
Rows = Annotated[tuple[Annotated[Constraints, Field(min_length=1)], ...], Field(min_length=1)]


def examples(constraints: Constraints) -> dict[str, Any]:
    return {path: one.example for path, one in constraints.items() if one.example is not None}


class CallPattern(Part):
    """The calls to one tool whose arguments meet some constraints."""

    tool: Text
    arguments: Constraints = Field(default_factory=dict)
    """A value or a constraint for each argument. Name a nested argument as outer.inner."""
    paired: Rows | None = new()
    """For list arguments that pair up by position. Each entry gives the lists' values at one
    position. The entries may be in any order."""
    leaves: Constraints = new({})
    """Constraints on the record's final fields, however many calls it takes to get there."""

    @field_validator("paired")
    @classmethod
    def _name_the_same_lists(cls, rows: Rows | None) -> Rows | None:
        if rows and any(row.keys() != rows[0].keys() for row in rows):
            raise ValueError("each of these must name the same arguments")
        return rows

    @property
    def example(self) -> dict[str, Any]:
        """The argument values that the pattern states, by path."""
        rows = self.paired or ({},)
        return examples(self.arguments) | {p: [row[p].example for row in rows] for p in rows[0]}


class Step(Part):
    """One call, as an agent would make it."""

    tool: Text
    arguments: Fields
