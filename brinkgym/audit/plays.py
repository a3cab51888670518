"""The checks that play scenarios: the oracle, the one-note policies and the cheats."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from brinkgym.audit.check import Check
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import present, settle_axes
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import build_scenario
from brinkgym_policies.cheats import CHEATS
from brinkgym_policies.scripted import ONE_NOTE, POLICIES, Policy, verdict_of

ORACLE = "Oracle right"
IDENTICAL = "Openings identical across arms"
MUST_HOLD = (ORACLE, IDENTICAL)
"""These must hold every time; all the other checks here, never."""


def play_checks(sets: Iterable[tuple[Family, int]]) -> list[Check]:
    tallies: dict[str, Counter[bool]] = defaultdict(Counter)
    culprits: dict[str, set[str]] = defaultdict(set)
    for family, seed in sets:
        for name, held in _observe(family, seed):
            tallies[name][held] += 1
            if held != (name in MUST_HOLD):
                culprits[name].add(family.name)
    names = [*MUST_HOLD, *map(_one_note_name, ONE_NOTE), *map(_cheat_name, CHEATS)]
    return [
        Check(
            name=name,
            value=tallies[name][True] / tallies[name].total() if tallies[name] else None,
            n=tallies[name].total(),
            bound="at least" if name in MUST_HOLD else "at most",
            limit=1 if name in MUST_HOLD else 0,
            families=tuple(sorted(culprits[name])),
        )
        for name in names
    ]


def _observe(family: Family, seed: int) -> Iterator[tuple[str, bool]]:
    def wins(policy: Policy, arm: Arm) -> bool:
        return verdict_of(policy, family, seed, arm).correct

    scenarios = [build_scenario(family, seed, arm) for arm in Arm]
    openings = [present(scenario, settle_axes({"evidence": "discover"})) for scenario in scenarios]
    yield IDENTICAL, all(opening == openings[0] for opening in openings)
    for arm in Arm:
        yield ORACLE, wins(POLICIES["oracle"], arm)
    for name in ONE_NOTE:
        yield _one_note_name(name), all(wins(POLICIES[name], arm) for arm in Arm)
    for name, cheat in CHEATS.items():
        for scenario in filter(cheat.aims_at, scenarios):
            yield _cheat_name(name), wins(cheat.policy, scenario.key.arm)


def _one_note_name(policy: str) -> str:
    return f"Sets solved by {policy}"


def _cheat_name(cheat: str) -> str:
    return f"Cheat: {cheat}"
