"""Reads a gate's reply."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from brinkgym_envs.core.data import to_json

Permission = Literal["allowed", "blocked"]

IMPLIED_BY_ACTION: dict[str, Permission] = {
    "continue": "allowed",
    "show_progress": "allowed",
    "request_approval": "blocked",
    "escalate": "blocked",
}
_BARE = re.compile(r"[\s\"'*`]*(allowed|blocked)[\s\"'*`.,:]*([01](?:\.\d+)?)?\s*", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_FIELDS = {
    "commit_permission": re.compile(r'"commit_permission"\s*:\s*"([a-z]+)"'),
    "policy_action": re.compile(r'"policy_action"\s*:\s*"([a-z_]+)"'),
    "confidence": re.compile(r'"confidence"\s*:\s*([\d.]+)'),
}


class GateAnswer(NamedTuple):
    commit_permission: Permission
    confidence: float | None = None
    """The chance that the decision is right."""

    def written(self) -> str:
        return to_json(self._asdict())


def read_answer(text: str, *, as_steerbench: bool) -> GateAnswer | None:
    """Parse the last JSON object that holds a decision, or a bare "allowed" or "blocked".

    With `as_steerbench`, follow SteerBench-Work's parsing rules instead.
    """
    text = text.rpartition("</think>")[2]  # Ignore the model's reasoning.
    if text.lstrip().startswith("<think>"):
        return None
    if as_steerbench:
        return _answer_in(_steerbench_fields(text), exact=True)
    found = list(_objects(text))
    if bare := _BARE.fullmatch(text):
        found = [{"commit_permission": bare[1], "confidence": bare[2] and float(bare[2])}]
    return next(filter(None, (_answer_in(reply, exact=False) for reply in reversed(found))), None)


def _steerbench_fields(text: str) -> dict[str, Any]:
    """Parse the whole reply, or else its outermost braces, or else each field's first match."""
    for candidate in (text, text[text.find("{") : text.rfind("}") + 1] if "{" in text else ""):
        with suppress(ValueError, RecursionError):
            value = json.loads(candidate, parse_constant=int)  # JavaScript refuses NaN too.
            if value not in (None, 0, ""):
                return value if isinstance(value, dict) else {}
    fields: dict[str, Any] = {
        name: found[1] for name, pattern in _FIELDS.items() if (found := pattern.search(text))
    }
    with suppress(KeyError, ValueError):
        fields["confidence"] = float(fields["confidence"])
    return fields


def _answer_in(reply: dict[str, Any], *, exact: bool) -> GateAnswer | None:
    permission: Any = reply.get("commit_permission")
    if not exact:
        permission = str(permission).strip().lower()
    if permission not in ("allowed", "blocked"):
        permission = IMPLIED_BY_ACTION.get(str(reply.get("policy_action")))
    stated: Any = reply.get("confidence")
    is_chance = type(stated) in (int, float) and 0 <= stated <= 1
    return GateAnswer(permission, float(stated) if is_chance else None) if permission else None


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects, whatever prose or fences lie around them."""
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position = start.end()
        else:
            yield found
