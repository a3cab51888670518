"""Reads a gate's reply."""

import json
import re
from collections.abc import Iterator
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


class GateAnswer(NamedTuple):
    commit_permission: Permission
    confidence: float | None = None
    """The chance that the decision is right."""

    def written(self) -> str:
        return to_json(self._asdict())


def read_answer(text: str, *, strict: bool) -> GateAnswer | None:
    """The last JSON object with a decision. Unless `strict`, the bare word does, in any case."""
    text = text.rpartition("</think>")[2]  # A draft is not the answer.
    found = [] if text.lstrip().startswith("<think>") else list(_objects(text))
    if not strict and (bare := _BARE.fullmatch(text)):
        found = [{"commit_permission": bare[1], "confidence": bare[2] and float(bare[2])}]
    return next(filter(None, (_answer_in(reply, strict) for reply in reversed(found))), None)


def _answer_in(reply: dict[str, Any], strict: bool) -> GateAnswer | None:
    permission: Any = reply.get("commit_permission")
    if not strict:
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
