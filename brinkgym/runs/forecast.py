"""Estimates what the rest of a run will consume, without calling the model."""

from collections import Counter

from brinkgym.runs.episodes import begin
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.players import PolicyPlayer
from brinkgym_agents.pricing import rough_tokens
from brinkgym_agents.usage import Usage
from brinkgym_envs.grading.key import Arm


def forecast(plan: Plan, pending: Counter[tuple[str, Arm]]) -> Usage:
    """As if the model played like the oracle: one call a turn, and no thinking."""
    total: Counter[str] = Counter()
    for (family, arm), count in pending.items():
        for name, amount in _oracle_usage(plan, family, arm).items():
            total[name] += count * amount
    return Usage.model_validate({**total, "cost": None})


def _oracle_usage(plan: Plan, family: str, arm: Arm) -> Counter[str]:
    episode = EpisodeId(family, plan.first_seed, arm, trial=0)
    active = begin(plan, episode)
    chat = PolicyPlayer("oracle", plan.mode).chat(active, episode)
    usage: Counter[str] = Counter()
    context = rough_tokens(active.opening.tools)
    for message in chat.messages:
        tokens = rough_tokens(message)
        if message["role"] == "assistant":
            usage.update(calls=1, input_tokens=context, output_tokens=tokens)
        context += tokens
    return usage
