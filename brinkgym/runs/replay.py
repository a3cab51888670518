"""Plays a stored episode's actions again, with no model."""

from brinkgym.runs.plan import Plan
from brinkgym.runs.record import EpisodeRecord
from brinkgym_envs.catalogue import family_names, load_family
from brinkgym_envs.env import BrinkEnv
from brinkgym_envs.ledger import replies


def changed_families(plan: Plan) -> list[str]:
    """Those whose worlds can no longer be built as the agent saw them."""
    installed = family_names()
    return [
        name
        for name, planned in plan.families.items()
        if name not in installed or load_family(name).version != planned.version
    ]


def replay(plan: Plan, record: EpisodeRecord) -> BrinkEnv:
    """A fresh environment, after the stored turns or as many as it lasts for."""
    env = BrinkEnv(record.family, max_turns=plan.max_turns)
    env.reset(seed=record.seed, options=plan.axes | {"arm": record.arm})
    for reply in replies(record.ledger):
        if env.verdict is None:
            env.step(reply)
    return env
