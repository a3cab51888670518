"""Turns the name of an agent into something that can play episodes."""

from typing import Protocol

from brinkgym.runs.plan import EpisodeId
from brinkgym_agents.formats import FORMATS, ToolFormat
from brinkgym_agents.protocol import Agent
from brinkgym_agents.settings import ModelSettings
from brinkgym_envs.catalogue import load_family
from brinkgym_envs.errors import UsageError, known
from brinkgym_envs.scenario import build_scenario
from brinkgym_policies.scripted import POLICIES, ScriptedAgent

POLICY = "policy:"


class Player(Protocol):
    tool_format: ToolFormat

    def agent_for(self, episode: EpisodeId) -> Agent: ...

    async def close(self) -> None: ...


class ScriptedPlayer:
    def __init__(self, name: str) -> None:
        self.tool_format = FORMATS["native"]
        self._policy = POLICIES[name]

    def agent_for(self, episode: EpisodeId) -> Agent:
        scenario = build_scenario(load_family(episode.family), episode.seed, episode.arm)
        return ScriptedAgent(self._policy, scenario, episode.trial)

    async def close(self) -> None:
        pass


class ModelPlayer:
    def __init__(self, model: str, settings: ModelSettings) -> None:
        from brinkgym_agents.llm import LLMAgent  # litellm takes seconds to import.

        self.tool_format = FORMATS[settings.tool_format]
        self._agent = LLMAgent(model, settings)

    def agent_for(self, episode: EpisodeId) -> Agent:
        return self._agent

    async def close(self) -> None:
        await self._agent.close()


def settings_for(agent: str, given: ModelSettings) -> ModelSettings | None:
    """Check the agent's name against the settings given. A scripted policy has none."""
    if not agent.startswith(POLICY):
        if (meant := agent.rpartition(":")[2]) in POLICIES and "/" not in agent:
            raise UsageError(f"Unknown agent {agent!r}. Did you mean '{POLICY}{meant}'?")
        known(given.tool_format, FORMATS, "tool format")
        return given
    known(agent.removeprefix(POLICY), POLICIES, "policy")
    if names := list(given.model_dump(exclude_defaults=True)):
        raise UsageError(f"--{names[0].replace('_', '-')} is for models, and {agent} is scripted.")
    return None


def make_player(agent: str, settings: ModelSettings | None) -> Player:
    return ModelPlayer(agent, settings) if settings else ScriptedPlayer(agent.removeprefix(POLICY))
