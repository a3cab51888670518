"""Steps an agent through one episode."""

from dataclasses import dataclass
from typing import Self

from brinkgym_agents.formats import NoTools, ToolFormat
from brinkgym_agents.protocol import Agent, Message, NoResponseError
from brinkgym_agents.usage import NO_USAGE, Usage
from brinkgym_envs.core.actions import Reply
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_envs.runtime.gate.env import GateEpisode

ActiveEpisode = BrinkEnv | GateEpisode
"""An episode that has begun."""


@dataclass
class Chat:
    messages: list[Message]
    usage: Usage = NO_USAGE
    fault: NoResponseError | None = None
    """What stopped the episode before its verdict."""

    @classmethod
    def of(cls, system: str, request: str) -> Self:
        return cls([{"role": "system", "content": system}, {"role": "user", "content": request}])


async def play_episode(env: ActiveEpisode, agent: Agent, tool_format: ToolFormat) -> Chat:
    """Play the episode that `env` has begun. Its ledger and verdict are then on `env`."""
    opening = env.opening
    if isinstance(env, GateEpisode):
        tool_format = NoTools()
    system, tools = tool_format.offer(opening)
    chat = Chat.of(system, opening.request)
    while env.verdict is None:
        try:
            response = await agent.respond(chat.messages, tools)
        except NoResponseError as fault:
            chat.usage += fault.usage
            chat.fault = fault
            break
        chat.usage += response.usage
        message = response.message
        calls, text = tool_format.calls(message), message.get("content") or ""
        observation, *_ = env.step(Reply(calls, text, response.cut_off))
        if calls:
            results = list(zip(calls, observation.split("\n"), strict=True))
            chat.messages += tool_format.exchange(message, results, chat.messages)
        else:
            chat.messages.append(message | {"content": text})
            if observation:
                chat.messages.append({"role": "user", "content": observation})
    return chat
