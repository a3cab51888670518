"""What an agent is: something that continues a chat, and may call tools."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from brinkgym_agents.usage import NO_USAGE, Usage

Message = dict[str, Any]
"""A chat message in OpenAI's format."""
ToolSchema = dict[str, Any]
"""A function schema in OpenAI's format."""


class Cause(StrEnum):
    """Why an agent gave no reply."""

    RATE_LIMIT = "rate_limit"
    TIMEOUT = "timeout"
    CONNECTION = "connection"
    SERVER_ERROR = "server_error"
    ABORTED = "aborted"
    BAD_RESPONSE = "bad_response"
    REJECTED = "rejected"
    CONTEXT_OVERFLOW = "context_overflow"
    CONTENT_FILTER = "content_filter"
    AGENT_ERROR = "agent_error"
    EPISODE_TIMEOUT = "episode_timeout"


@dataclass(slots=True)
class Response:
    message: Message
    cut_off: bool = False
    usage: Usage = NO_USAGE
    faults: tuple[Cause, ...] = ()
    """The faults of earlier attempts at this call."""


class Agent(Protocol):
    async def respond(self, messages: list[Message], tools: list[ToolSchema]) -> Response:
        """The next assistant message. `tools` is empty when the chat itself describes them."""


class NoResponseError(Exception):
    """The agent gave no reply because of a fault, not because it chose to stay silent."""

    def __init__(self, message: str, cause: Cause) -> None:
        super().__init__(message)
        self.cause = cause
        self.faults: tuple[Cause, ...] = (cause,)
        """The fault of each attempt at the call."""
        self.usage = NO_USAGE
        """What the failed attempts still consumed."""


class TransientError(NoResponseError):
    """The same call may succeed later."""

    def __init__(self, message: str, cause: Cause, retry_after: float = 0) -> None:
        super().__init__(message, cause)
        self.retry_after = retry_after
