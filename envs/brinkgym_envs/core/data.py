"""The base of every value that is stored, and the one way JSON text is read and written."""

import operator
from functools import partial
from typing import Any

import pydantic_core
from pydantic import BaseModel, ConfigDict, Field, ValidationError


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
    """Parse strict JSON. Anything else, however deep or odd, is a ValueError."""
    return pydantic_core.from_json(well_formed(text), allow_inf_nan=False)


def well_formed(text: str) -> str:
    """Replace lone surrogates, which a model can emit and no file can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def explain(error: ValidationError) -> str:
    """One line that names each bad field and what is wrong with it."""
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
        for fault in error.errors()
    )
