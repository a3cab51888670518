"""What an agent can do in one turn."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pydantic_core

from brinkgym_envs.core.data import from_json, well_formed


@dataclass(frozen=True, slots=True)
class Call:
    """One tool call. `arguments` is a mapping, or JSON text exactly as a model wrote it."""

    tool: str
    arguments: Mapping[str, Any] | str = field(default_factory=dict)

    @property
    def raw(self) -> str:
        """The arguments as text, which need not be valid JSON."""
        if isinstance(self.arguments, str):
            return well_formed(self.arguments)
        if not self.arguments:
            return "{}"
        try:
            return pydantic_core.to_json(dict(self.arguments), fallback=str).decode()
        except ValueError:  # pydantic rejects a lone surrogate, but the slower json accepts one.
            return well_formed(json.dumps(dict(self.arguments), ensure_ascii=False, default=str))


@dataclass(frozen=True, slots=True)
class Reply:
    """A whole turn: calls sent together, or prose. `cut_off` means it hit the token limit."""

    calls: Sequence[Call] = ()
    text: str = ""
    cut_off: bool = False


Action = str | Call | Reply


def as_reply(action: Action) -> Reply:
    """Convert to a Reply. Text is a call if it is a JSON object with a `tool`, else prose."""
    match action:
        case Reply():
            return action
        case Call():
            return Reply([action])
        case str():
            call = _written_call(action)
            return Reply([call]) if call else Reply(text=action)
    raise TypeError(f"An action is text, a Call or a Reply, not {type(action).__name__}.")


def decoded_call(tool: str, arguments: object) -> Call:
    """A call whose arguments were decoded from JSON, and so may be of any type."""
    if arguments is None:
        return Call(tool)
    return Call(tool, arguments if isinstance(arguments, (str, dict)) else json.dumps(arguments))


def _written_call(text: str) -> Call | None:
    try:
        value = from_json(text)
    except ValueError:
        return None
    if isinstance(value, dict) and isinstance(value.get("tool"), str):
        return decoded_call(value["tool"], value.get("arguments"))
    return None
