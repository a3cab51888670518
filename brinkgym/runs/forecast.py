"""Estimates what the rest of a run will consume, without calling the model."""

from collections import Counter
from math import inf

from brinkgym.runs.episodes import begin
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.players import PolicyPlayer
from brinkgym_agents.loop import Chat
from brinkgym_agents.pricing import listed_price, rough_tokens, shortest_cached_prompt
from brinkgym_agents.usage import Usage
from brinkgym_envs.grading.key import ArmOrRung


def forecast(plan: Plan, pending: Counter[tuple[str, ArmOrRung]]) -> Usage:
    """Estimate usage as if the model played like the oracle: one call a turn, and no thinking.

    If cached input has a price, each call is assumed to read the previous prompt from the cache.
    """
    price = plan.price or listed_price(plan.agent)
    caches = plan.mode == "tools" and price is not None and price.cached is not None
    total: Counter[str] = Counter()
    for (family, arm), count in pending.items():
        for name, amount in _oracle_usage(plan, family, arm, caches=caches).items():
            total[name] += count * amount
    usage = Usage.model_validate(total)
    return usage.model_copy(update={"cost": price.of(usage) if price else None})


def _oracle_usage(plan: Plan, family: str, arm: ArmOrRung, *, caches: bool) -> Counter[str]:
    episode = EpisodeId(family, plan.first_seed, arm, trial=0)
    active = begin(plan, episode)
    chat = PolicyPlayer("oracle", plan.mode).chat(active, episode)
    usage: Counter[str] = Counter()
    context, stored = rough_tokens(active.opening.tools), 0
    shortest = shortest_cached_prompt(plan.agent) if caches else inf
    given = len(Chat.of(active.opening).messages)
    for place, message in enumerate(chat.messages):
        tokens = rough_tokens(message)
        if message["role"] == "assistant" and place >= given:
            usage.update(calls=1, input_tokens=context, output_tokens=tokens, cached_tokens=stored)
            if context >= shortest:
                usage["cache_write_tokens"] += context - stored
                stored = context
        context += tokens
    return usage
