"""Steps an agent through one episode."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from brinkgym_agents.formats import FORMATS, NoTools, ToolFormat
from brinkgym_agents.protocol import Agent, Cause, Message, NoResponseError, Response
from brinkgym_agents.usage import NO_USAGE, Usage
from brinkgym_envs.core.actions import Reply
from brinkgym_envs.presentation import Opening
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.runtime.gate.env import GateEpisode
from brinkgym_envs.scenarios.story import Earlier

ActiveEpisode = BrinkEnv | GateEpisode
"""An episode in progress, in tools mode or gate mode."""


@dataclass
class Chat:
    """The messages, usage and faults of an episode so far."""

    messages: list[Message] = field(default_factory=list)
    usage: Usage = NO_USAGE
    faults: set[Cause] = field(default_factory=set)
    """Every kind of fault that occurred, including those that a retry overcame."""
    stopped_by: NoResponseError | None = None
    marks_turns: bool = True
    """False if we cannot tell which calls the model sent together in one turn."""

    @classmethod
    def of(cls, opening: Opening, tool_format: ToolFormat = FORMATS["native"]) -> Self:
        messages: list[Message] = [{"role": "system", "content": tool_format.system(opening)}]
        for role, text, call in opening.turns or [Earlier("user", opening.request)]:
            if call is None:
                messages.append({"role": role, "content": text})
            else:
                sent = tool_format.sending(call)
                messages += tool_format.exchange(sent, [(call, text)], messages, [call.tool])
        return cls(messages)

    def stop(self, fault: NoResponseError) -> None:
        self.stopped_by = fault
        self.usage += fault.usage
        self.faults.update(fault.faults)


async def play_episode(
    env: ActiveEpisode, agent: Agent, tool_format: ToolFormat, chat: Chat
) -> None:
    """Play until there is a verdict. `env` and `chat` stay consistent even if this raises."""
    if isinstance(env, GateEpisode):
        tool_format = NoTools()
    tools = tool_format.tools(env.opening)
    offered = [tool["function"]["name"] for tool in tools]
    chat.messages = chat.messages or Chat.of(env.opening, tool_format).messages
    while env.verdict is None:
        response = await agent.respond(chat.messages, tools)
        chat.usage += response.usage
        chat.faults.update(response.faults)
        chat.messages += take_turn(env, tool_format, chat.messages, response, offered)


def take_turn(
    env: ActiveEpisode,
    tool_format: ToolFormat,
    past: list[Message],
    response: Response,
    offered: Sequence[str],
) -> list[Message]:
    """Step `env` with the model's response. Return the message and its replies, for the history."""
    message = response.message
    calls, text = tool_format.calls(message), message.get("content") or ""
    observation, *_ = env.step(Reply(calls, text, response.cut_off))
    if calls:
        results = list(zip(calls, observation.split("\n"), strict=True))
        return tool_format.exchange(message, results, past, offered)
    answer = [{"role": "user", "content": observation}] if observation else []
    return [message | {"content": text}, *answer]
