"""Turns the name of an agent into something that can play episodes."""

from pathlib import Path
from typing import NamedTuple, Protocol

from brinkgym.runs.plan import COMMAND, CUSTOM_AGENT_PREFIXES, POLICY, PYTHON, EpisodeId, Plan
from brinkgym_agents.formats import FORMATS
from brinkgym_agents.loop import ActiveEpisode, Chat, play_episode
from brinkgym_agents.settings import ModelSettings
from brinkgym_envs.core.errors import UsageError, known, require_extra
from brinkgym_envs.runtime.env import BrinkEnv
from brinkgym_policies.gates import GATES, Gate
from brinkgym_policies.scripted import POLICIES, follow

BAG_OF_WORDS = "bag-of-words"
GATE_NAMES = (*GATES, BAG_OF_WORDS)


class RunSpec(NamedTuple):
    plan: Plan
    settings: ModelSettings | None = None
    """The settings with their secrets. The copy in the plan has had them removed."""


class Player(Protocol):
    can_resume: bool
    """Whether the player can resume an episode from its stored chat."""

    async def play(self, active: ActiveEpisode, episode: EpisodeId, chat: Chat) -> None:
        """Add to the chat until there is a verdict, or raise a NoResponseError."""

    async def close(self) -> None: ...


class PolicyPlayer:
    can_resume = False

    def __init__(self, name: str, mode: str) -> None:
        self._name = name
        self._gate = _gate(name) if mode == "gate" else None

    async def play(self, active: ActiveEpisode, episode: EpisodeId, chat: Chat) -> None:
        chat.messages = self.chat(active, episode).messages

    def chat(self, active: ActiveEpisode, episode: EpisodeId) -> Chat:
        chat = Chat.of(active.opening)
        if isinstance(active, BrinkEnv):
            chat.messages += follow(POLICIES[self._name], active, episode.trial)
        elif self._gate:
            answer = self._gate(active.case, episode.trial).written()
            active.step(answer)
            chat.messages.append({"role": "assistant", "content": answer})
        return chat

    async def close(self) -> None:
        pass


class ModelPlayer:
    can_resume = True

    def __init__(self, model: str, settings: ModelSettings) -> None:
        from brinkgym_agents.llm import LLMAgent  # Imported late: most commands do not need it.

        self._format = FORMATS[settings.tool_format]
        self._agent = LLMAgent(model, settings)

    async def play(self, active: ActiveEpisode, episode: EpisodeId, chat: Chat) -> None:
        await play_episode(active, self._agent, self._format, chat)

    async def close(self) -> None:
        await self._agent.close()


class PythonPlayer:
    def __init__(self, spec: str) -> None:
        from brinkgym_agents.custom.agent import CustomAgent

        self._agent = CustomAgent(spec)
        self.can_resume = self._agent.can_resume

    async def play(self, active: ActiveEpisode, episode: EpisodeId, chat: Chat) -> None:
        await self._agent.play(active, chat)

    async def close(self) -> None:
        await self._agent.close()


def make_player(spec: RunSpec) -> Player:
    plan, settings = spec
    if settings and plan.settings:
        return ModelPlayer(
            plan.agent, plan.settings.model_copy(update={"api_base": settings.api_base})
        )
    if plan.agent.startswith(PYTHON):
        return PythonPlayer(plan.agent.removeprefix(PYTHON))
    if plan.agent.startswith(COMMAND):
        require_extra("mcp", "mcp", "An agent that is a command")
        from brinkgym.adapters.command import CommandPlayer  # The SDK is slow to import.

        return CommandPlayer(plan.agent.removeprefix(COMMAND), plan.mode)
    return PolicyPlayer(plan.agent.removeprefix(POLICY), plan.mode)


def settings_for(agent: str, given: ModelSettings) -> ModelSettings | None:
    """Return the settings if the agent is a model, or else None. Other agents may have none set."""
    if not agent.startswith((POLICY, *CUSTOM_AGENT_PREFIXES)):
        if (meant := agent.rpartition(":")[2]) in (*POLICIES, *GATE_NAMES) and "/" not in agent:
            raise UsageError(f"Unknown agent {agent!r}. Did you mean '{POLICY}{meant}'?")
        known(given.tool_format, FORMATS, "tool format")
        return given
    if names := list(given.model_dump(exclude_defaults=True)):
        what = "scripted" if agent.startswith(POLICY) else "your own code"
        raise UsageError(f"--{names[0].replace('_', '-')} is for models, and {agent} is {what}.")
    return None


def version_of(agent: str, mode: str, given: str | None) -> str | None:
    """Return the plan's `agent_version`. Raises if a policy cannot play in this mode."""
    if not agent.startswith(POLICY):
        return given
    name = agent.removeprefix(POLICY)
    playable, others = (GATE_NAMES, POLICIES) if mode == "gate" else (POLICIES, GATE_NAMES)
    if name in playable:
        return given
    is_trained = name not in others and ("/" in name or Path(name).is_dir())
    if is_trained and mode == "gate":
        from brinkgym_policies.learned.loading import gate_digest

        return gate_digest(Path(name))
    if is_trained or name in others:
        raise UsageError(f"{agent} needs --mode {'tools' if mode == 'gate' else 'gate'}.")
    return known(name, playable, "policy")


def _gate(name: str) -> Gate:
    if name in GATES:
        return GATES[name]

    from brinkgym_policies.learned.loading import bag_of_words, load_gate

    return bag_of_words() if name == BAG_OF_WORDS else load_gate(Path(name))
