"""What an agent is: something that continues a chat, and may call tools."""

from dataclasses import dataclass
from typing import Any, Protocol

from brinkgym_envs.data import Data

Message = dict[str, Any]
"""A chat message in OpenAI's format."""
ToolSchema = dict[str, Any]
"""A function schema in OpenAI's format."""


class Usage(Data):
    input_tokens: int = 0
    output_tokens: int = 0
    reasoning_tokens: int = 0
    """Also counted in `output_tokens`."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})


@dataclass(frozen=True, slots=True)
class Response:
    message: Message
    cut_off: bool = False
    usage: Usage | None = None


class Agent(Protocol):
    async def respond(self, messages: list[Message], tools: list[ToolSchema]) -> Response:
        """The next assistant message. `tools` is empty when the chat itself describes them."""


class OutageError(Exception):
    """The agent could not answer, through no decision of its own. The episode gets no score."""


class FilteredError(Exception):
    """A provider's content filter stopped the exchange. The episode gets no score."""
