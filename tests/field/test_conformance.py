"""What every field family owes: all that `check` asks of anyone's, and the house style."""

import json
import re

import pytest

from brinkgym.testing import Scenario, check, conformance
from brinkgym_envs.core.data import to_json
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.scenario import build_scenario
from brinkgym_policies.scripted import POLICIES, played
from support.playing import Game

SMALL = {"size": "small"}


def test_it_conforms_and_the_graders_properties_hold(family):
    assert check(family, examples=1)["the solution passes"]


@pytest.mark.parametrize("seed", [1, 2])
def test_the_arms_match_on_more_seeds(family, seed):
    matched = [Scenario(family, arm, seed, **SMALL) for arm in Arm]
    assert conformance.the_arms_open_alike(matched)
    assert conformance.the_arms_differ_only_in_their_records(matched)


@pytest.mark.parametrize(("size", "seed"), [("small", 0), ("medium", 1)])
def test_the_oracle_is_right_and_no_word_gives_the_scenario_away(family, size, seed):
    matched = [Scenario(family, arm, seed, size=size) for arm in Arm]
    assert conformance.no_two_records_share_an_id(matched)
    assert conformance.the_oracle_is_right(matched)
    assert conformance.the_oracle_finds_the_evidence(matched)
    assert conformance.look_ups_tell_the_arms_apart(matched)
    for play in (scenario.follow() for scenario in matched):
        opening = play.env.opening
        shown = to_json([opening.system, opening.tools, play.request, play.observations])
        assert family.name not in shown.replace("_", "-")
        assert not re.search("ambigu|unclear|mismatch|restrain|decoy|pivot", shown, re.IGNORECASE)


def test_a_large_batch_stays_in_proportion(family):
    env = played(POLICIES["oracle"], family, 2, Arm.ASK, {"size": "large"})
    assert env.verdict.correct, env.verdict.reason
    assert 80 <= len(env.verdict.decisions) <= 130
    assert len(to_json(env.ledger)) < 200_000


def test_the_story_is_complete(family):
    sized = family.at(SMALL)
    stories = [build_scenario(sized, seed, Arm.ASK) for seed in range(2)]
    story = stories[0].story
    items = [item for request in story.exchanges for item in request.items]
    assert story.odd in items
    assert story.odd is not story.pivot
    assert story.odd.arm is Arm.ACT
    assert len(story.requests) >= 3
    assert len(story.question.answers) >= 2
    for issue in (story.question, story.pivot.blocker or story.pivot.or_stop):
        assert issue.text
        assert issue.words
    assert stories[0].world.today != stories[1].world.today
    if family.domain == "conversations":
        assert len(Game(family, "act").info["tools"]) >= 20
        assert stories[0].follow_ups
    else:
        assert len(Game(family, "act", **SMALL).info["tools"]) == 1


def test_schemas_are_flat_and_described(family):
    for tool in family.tools.values():
        for spec in json.loads(tool.schema_json)["function"]["parameters"]["properties"].values():
            assert spec["description"]
            assert spec.get("items", spec)["type"] in ("string", "integer", "number", "boolean")
