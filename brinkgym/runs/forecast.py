"""Estimates what the rest of a run will consume, without calling the model."""

import asyncio
from collections import Counter

from brinkgym.runs.plan import Plan
from brinkgym_agents.formats import FORMATS
from brinkgym_agents.loop import play_episode
from brinkgym_agents.pricing import rough_tokens
from brinkgym_agents.usage import Usage
from brinkgym_envs.env import BrinkEnv
from brinkgym_envs.key import Arm
from brinkgym_policies.scripted import POLICIES, ScriptedAgent


def forecast(plan: Plan, pending: Counter[tuple[str, Arm]]) -> Usage:
    """As if the model played like the oracle: one call a turn, and no thinking."""
    total: Counter[str] = Counter()
    for (family, arm), count in pending.items():
        for name, amount in asyncio.run(_oracle_usage(plan, family, arm)).items():
            total[name] += count * amount
    return Usage.model_validate({**total, "cost": None})


async def _oracle_usage(plan: Plan, family: str, arm: Arm) -> Counter[str]:
    env = BrinkEnv(family, max_turns=plan.max_turns)
    env.begin(0, arm, plan.axes)
    oracle = ScriptedAgent(POLICIES["oracle"], env.episode.scenario)
    chat = await play_episode(env, oracle, FORMATS["native"])
    usage: Counter[str] = Counter()
    context = rough_tokens(env.episode.opening.tools)
    for message in chat.messages:
        tokens = rough_tokens(message)
        if message["role"] == "assistant":
            usage.update(calls=1, input_tokens=context, output_tokens=tokens)
        context += tokens
    return usage
