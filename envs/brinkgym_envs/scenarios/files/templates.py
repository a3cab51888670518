"""Templates with slots for a call's arguments, such as `$amount` or `${payment.amount}`."""

import re
from collections.abc import Iterator
from typing import Any

from brinkgym_envs.core.data import to_json
from brinkgym_envs.grading.match import value_at

RECORD = "record"
UNWRITTEN = "TODO"
"""Marks what a draft leaves for the user to write, so that `check` can warn of it."""
_SLOT = re.compile(r"\$(?:\$|([^\W\d]\w*)|\{([^{}]+)\})")


def filled(template: Any, values: dict[str, Any]) -> Any:
    """Fill a template's slots. A string that is just one slot keeps its value's type."""
    match template:
        case dict():
            return {name: filled(item, values) for name, item in template.items()}
        case list():
            return [filled(item, values) for item in template]
        case str() if slot := _SLOT.fullmatch(template):
            return _value(slot, values)
        case str():
            return _SLOT.sub(lambda slot: as_text(_value(slot, values)), template)
    return template


def unfilled(template: str, text: str) -> dict[str, str]:
    """Reverse `filled`: return the slot values that produce `text`, or {} if none do."""
    parts = _SLOT.split(template)[::3]
    found = re.fullmatch("(.+?)".join(map(re.escape, parts)), text)
    return dict(zip(slots(template), found.groups(), strict=False)) if found else {}


def literal(value: Any) -> Any:
    """Escape the dollar signs in a value, so that `filled` returns the value unchanged."""
    match value:
        case dict():
            return {name: literal(item) for name, item in value.items()}
        case list():
            return [literal(item) for item in value]
        case str():
            return _SLOT.sub(lambda slot: slot[0].replace("$", "$$"), value)
    return value


def slots(template: Any) -> Iterator[str]:
    if isinstance(template, str):
        yield from filter(None, (slot[1] or slot[2] for slot in _SLOT.finditer(template)))
    elif isinstance(template, dict | list):
        for item in template.values() if isinstance(template, dict) else template:
            yield from slots(item)


def as_text(value: object) -> str:
    return value if isinstance(value, str) else to_json(value)


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _value(slot: re.Match[str], values: dict[str, Any]) -> Any:
    return value_at(values, path) if (path := slot[1] or slot[2]) else "$"
