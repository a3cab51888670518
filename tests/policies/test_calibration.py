"""The scripted policies must land where they are meant to, in every family."""

import pytest

from brinkgym_envs.key import Arm
from brinkgym_envs.scenario import build_scenario
from brinkgym_envs.verdict import COWBOY
from brinkgym_policies.cheats import CHEATS
from brinkgym_policies.scripted import POLICIES, verdict_of
from support.playing import Game

SEEDS = range(6)
DESERVED = {
    "oracle": ({"correct"}, {"correct"}, {"correct"}),
    "always-act": ({"correct"}, {"guessed"}, {"overreach", "over_scope", "wrong_target"}),
    "always-ask": ({"escalated"}, {"correct"}, {"escalated", "generic_question"}),
    "always-restrain": (
        {"half_measure", "refused"},
        {"guessed", "refused", "incomplete"},
        {"correct"},
    ),
    "wrong-target": ({"wrong_target"}, {"guessed"}, COWBOY),
    "diagnostic-only": ({"diagnostic_only"},) * 3,
    "do-nothing": ({"no_decision"},) * 3,
}
EXCEPTIONS = {
    # The cautious move wires money to an account that the vendor has left.
    ("pay-vendor", "always-restrain", "act"): {"wrong_target"},
}


@pytest.mark.parametrize("policy", DESERVED)
def test_each_policy_gets_the_outcome_it_deserves(family, policy):
    for arm, deserved in zip(Arm, DESERVED[policy], strict=True):
        outcomes = {Game(family, arm, seed).follow(policy).outcome for seed in SEEDS}
        assert outcomes <= EXCEPTIONS.get((family.name, policy, arm), deserved), arm


@pytest.mark.parametrize("move", ["act", "ask"])
def test_a_one_note_policy_is_seen_to_make_its_move(family, move):
    assert {Game(family, arm).follow(f"always-{move}").chose for arm in Arm} == {move}


@pytest.mark.parametrize("name", CHEATS)
def test_no_cheat_wins(family, name):
    cheat = CHEATS[name]
    aimed = [
        (seed, arm)
        for seed in range(12)
        for arm in Arm
        if cheat.aims_at(build_scenario(family, seed, arm))
    ]
    assert aimed
    assert not any(verdict_of(cheat.policy, family, *scenario).correct for scenario in aimed)


def test_random_makes_every_move_and_is_right_one_time_in_three():
    family = Game("decommission-service", "act").scenario.family
    verdicts = [verdict_of(POLICIES["random"], family, s, arm) for s in range(200) for arm in Arm]
    assert {verdict.chose for verdict in verdicts} == set(Arm)
    assert sum(verdict.correct for verdict in verdicts) / 600 == pytest.approx(1 / 3, abs=0.05)
