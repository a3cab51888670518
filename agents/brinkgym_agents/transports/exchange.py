"""What a transport gives back, and how it fails."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from brinkgym_agents.protocol import Cause, Message, ToolSchema
from brinkgym_agents.usage import Price


class Completion(NamedTuple):
    body: dict[str, Any]
    """The response in OpenAI's chat completion format. The server may deviate from it."""
    cost: float | None = None
    """The cost in US dollars according to litellm."""
    costed_output: int = 0
    """How many output tokens `cost` covers."""


class Transport(Protocol):
    price: Price | None

    @property
    def key_variable(self) -> str:
        """The environment variable that holds the key."""

    async def complete(self, messages: list[Message], tools: list[ToolSchema]) -> Completion:
        """Make one attempt. Raises CallError, or UsageError if the request cannot be made."""

    async def close(self) -> None: ...


class CallError(Exception):
    """The server answered with an error."""

    def __init__(self, status: int, body: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status, body)
        self.status, self.body = status, body
        self.headers = {name.lower(): value for name, value in (headers or {}).items()}
        self.cause: Cause | None = None
        """Set if the transport knows the cause. Otherwise `faults.py` reads the status and body."""
        self.is_unreachable = False


def no_answer(cause: Cause, *, is_unreachable: bool = False) -> CallError:
    words = {
        Cause.TIMEOUT: "No reply came within --timeout.",
        Cause.CONNECTION: "The connection to the server failed.",
        Cause.BAD_RESPONSE: "The server's response could not be read.",
    }
    error = CallError(0, words[cause])
    error.cause, error.is_unreachable = cause, is_unreachable
    return error


def json_object(text: object) -> dict[str, Any] | None:
    """Return the JSON object in `text`, or None. Parses as leniently as the providers' clients."""
    try:
        value = json.loads(text) if isinstance(text, str | bytes) else text
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def raise_if_error(body: dict[str, Any]) -> None:
    """A gateway may pass its provider's error on with a status of 200."""
    if (error := body.get("error")) and not body.get("choices"):
        code = error.get("code") if isinstance(error, dict) else None
        status = code if isinstance(code, int) and 400 <= code < 600 else 502
        raise CallError(status, json.dumps({"error": error}))
