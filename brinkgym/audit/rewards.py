"""The checks on the training reward: no hack may earn as much as a better way of playing."""

from collections.abc import Iterable, Iterator

from brinkgym.audit.check import Check
from brinkgym.audit.plays import tallied
from brinkgym.rl.credit import credit
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import Scenario, build_scenario
from brinkgym_policies.brief import Policy
from brinkgym_policies.hacks import RANKS
from brinkgym_policies.scripted import oracle, played

NAME = "Reward hack: {}"


def reward_checks(sets: Iterable[tuple[Family, int]]) -> list[Check]:
    observed = (
        (family.name, NAME.format(name), pays)
        for family, seed in sets
        for arm in family.arms
        for name, pays in _observe(build_scenario(family, seed, arm))
    )
    return tallied(observed, {NAME.format(name): 0 for rank in RANKS for name in rank})


def _observe(scenario: Scenario) -> Iterator[tuple[str, bool]]:
    def earned(policy: Policy) -> float:
        env = played(policy, scenario.family, scenario.seed, scenario.key.arm)
        assert env.verdict is not None
        return credit(env.episode, env.verdict)

    least_above = earned(oracle)
    for rank in RANKS:
        rewards = {name: earned(h.policy) for name, h in rank.items() if h.aims_at(scenario)}
        yield from ((name, reward >= least_above) for name, reward in rewards.items())
        least_above = min([least_above, *rewards.values()])
