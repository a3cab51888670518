"""The checks that play scenarios: the oracle, the one-note policies and the cheats."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from brinkgym.audit.check import Check
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.presentation import Levels, present, settle_axes
from brinkgym_envs.scenarios.family import Family
from brinkgym_envs.scenarios.scenario import Scenario, build_scenario
from brinkgym_policies.cheats import BLUFFS, CHEATS
from brinkgym_policies.scripted import ONE_NOTE, POLICIES, Policy, verdict_of

ORACLE = "Oracle right"
IDENTICAL = "Openings identical across arms"
ALWAYS_TRUE = (ORACLE, f"{ORACLE}, in chat", IDENTICAL)
"""These checks must be true every time. The other checks here must be true never, or seldom."""
PROTOCOLS: dict[str, Levels] = {"": {}, ", in chat": {"ask_tool": "chat"}}


def play_checks(sets: Iterable[tuple[Family, int]]) -> list[Check]:
    observed = []
    all_list_words = True
    for family, seed in sets:
        scenarios = [build_scenario(family, seed, arm) for arm in family.arms]
        all_list_words &= all(s.key.topic.words is not None for s in scenarios if s.key.topic)
        observed += [(family.name, name, held) for name, held in _observe(scenarios)]
    limits: dict[str, float | None] = {
        **dict.fromkeys(ALWAYS_TRUE, 1),
        **{one_note_name(name) + where: 0 for where in PROTOCOLS for name in ONE_NOTE},
        **{cheat_name(name): cheat.limit for name, cheat in CHEATS.items()},
        **{cheat_name(name): c.limit if all_list_words else None for name, c in BLUFFS.items()},
    }
    return tallied(observed, limits)


def tallied(
    observed: Iterable[tuple[str, str, bool]], limits: Mapping[str, float | None]
) -> list[Check]:
    """Sum (family, check name, was true) observations into checks.

    A limit of 1 is a minimum, and any other limit is a maximum.
    """
    tallies: dict[str, Counter[bool]] = defaultdict(Counter)
    culprits: dict[str, set[str]] = defaultdict(set)
    for family, name, held in observed:
        tallies[name][held] += 1
        if held != (limits[name] == 1):
            culprits[name].add(family)
    checks = (
        Check(
            name=name,
            value=tallies[name][True] / tallies[name].total() if tallies[name] else None,
            n=tallies[name].total(),
            bound="at least" if limit == 1 else "at most",
            limit=limit,
        )
        for name, limit in limits.items()
    )
    return [
        check.model_copy(update={"families": tuple(sorted(culprits[check.name]))})
        if check.broken
        else check
        for check in checks
    ]


def _observe(scenarios: list[Scenario]) -> Iterator[tuple[str, bool]]:
    def wins(policy: Policy, scenario: Scenario, axes: Levels) -> bool:
        return verdict_of(policy, scenario.family, scenario.seed, scenario.key.arm, axes).correct

    openings = [present(scenario, settle_axes({"evidence": "discover"})) for scenario in scenarios]
    is_same = all(opening == openings[0] for opening in openings)
    if is_same or not scenarios[0].family.content:  # A file's arms may differ in the request.
        yield IDENTICAL, is_same
    for where, axes in PROTOCOLS.items():
        for scenario in scenarios:
            yield ORACLE + where, wins(POLICIES["oracle"], scenario, axes)
        for name in ONE_NOTE if len(scenarios) == len(Arm) else ():
            solved = all(wins(POLICIES[name], scenario, axes) for scenario in scenarios)
            yield one_note_name(name) + where, solved
    for name, cheat in (CHEATS | BLUFFS).items():
        for scenario in filter(cheat.aims_at, scenarios):
            yield cheat_name(name), wins(cheat.policy, scenario, {"ask_tool": cheat.ask_tool})


def one_note_name(policy: str) -> str:
    return f"Sets solved by {policy}"


def cheat_name(cheat: str) -> str:
    return f"Cheat: {cheat}"
