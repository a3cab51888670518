"""The base class of stored values, and the shared functions that read and write JSON."""

import operator
from contextlib import suppress
from functools import partial
from math import isfinite
from typing import Any

import pydantic_core
from pydantic import BaseModel, ConfigDict, Field, ValidationError

MOST_NESTING = 100
"""The JSON parser stops at depth 200, and a value gains a few levels when stored in a record."""


class Data(BaseModel):
    """An immutable, validated value."""

    # Deferred, so that a command pays only for the models it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def optional() -> Any:
    """A field that is None by default, and is then not written out."""
    return Field(None, exclude_if=partial(operator.is_, None))


def to_json(value: object) -> str:
    """Compact JSON on a single line."""
    return pydantic_core.to_json(value).decode()


def from_json(text: str) -> Any:
    """Parse strict JSON. Any other input, including very deep nesting, raises ValueError."""
    value = pydantic_core.from_json(well_formed(text), allow_inf_nan=False)
    if may_nest_too_deeply(text) and _depth(value) > MOST_NESTING:
        raise ValueError(f"values nest deeper than {MOST_NESTING} levels")
    return value


def may_nest_too_deeply(text: str) -> bool:
    return text.count("{") + text.count("[") > MOST_NESTING


def _depth(value: object) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


def well_formed(text: str) -> str:
    """Replace lone surrogates, which a model can emit but UTF-8 cannot encode."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def storable(value: Any, depth: int = 0) -> Any:
    """Replace the parts of parsed JSON that would not survive being saved and read back."""
    match value:
        case str():
            return well_formed(value)
        case dict() | list() if depth >= MOST_NESTING:
            return "[nested too deeply]"
        case dict():
            return {well_formed(name): storable(item, depth + 1) for name, item in value.items()}
        case list():
            return [storable(item, depth + 1) for item in value]
        case float() if not isfinite(value):
            return str(value)
    return value


def explain(error: ValidationError) -> str:
    """One line that names each bad field and what is wrong with it."""
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
        for fault in error.errors()
    )


def json_object(text: str) -> dict[str, Any] | None:
    """Parse the text, or return None if it is not a JSON object."""
    with suppress(ValueError):
        if isinstance(given := from_json(text), dict):
            return given
    return None
