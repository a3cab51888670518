"""What an agent is: something that continues a chat, and may call tools."""

from dataclasses import dataclass
from typing import Any, Protocol

from brinkgym_agents.usage import NO_USAGE, Usage

Message = dict[str, Any]
"""A chat message in OpenAI's format."""
ToolSchema = dict[str, Any]
"""A function schema in OpenAI's format."""


@dataclass(slots=True)
class Response:
    message: Message
    cut_off: bool = False
    usage: Usage = NO_USAGE


class Agent(Protocol):
    async def respond(self, messages: list[Message], tools: list[ToolSchema]) -> Response:
        """The next assistant message. `tools` is empty when the chat itself describes them."""


class NoResponseError(Exception):
    """The agent gave no reply, through no decision of its own. The episode gets no score."""

    usage: Usage = NO_USAGE
    """What was paid for all the same."""


class FilteredError(NoResponseError):
    """A provider's content filter stopped the exchange."""


class OutageError(NoResponseError):
    """The call failed."""


class TransientError(OutageError):
    """The call failed, and the same call may succeed later."""

    def __init__(self, message: str, retry_after: float = 0, *, rate_limited: bool = False) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.rate_limited = rate_limited
