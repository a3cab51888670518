"""What every field family owes."""

import json
import re

import pytest

from brinkgym_envs.core.data import to_json
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.scenario import build_scenario
from brinkgym_policies.cheats import VAGUE_QUESTIONS
from brinkgym_policies.scripted import BATCH_RULES, ONE_NOTE, POLICIES, played, verdict_of
from support.playing import Game, points

SMALL = {"size": "small"}


def calls(items):
    return [[(call.tool, call.raw) for call in item.do] for item in items]


def test_the_arms_of_a_set_differ_only_in_their_records(family):
    for seed in range(3):
        act, *others = (Game(family, arm, seed, **SMALL) for arm in Arm)
        for other in others:
            assert (other.request, other.info) == (act.request, act.info)
            assert [e.message for e in other.scenario.follow_ups] == [
                e.message for e in act.scenario.follow_ups
            ]
            for ours, theirs in zip(act.story.exchanges, other.story.exchanges, strict=True):
                assert (calls(ours.items), ours.look_ups) == (calls(theirs.items), theirs.look_ups)


@pytest.mark.parametrize(("size", "seed"), [("small", 0), ("medium", 1)])
def test_the_oracle_is_right_and_reads_what_tells_the_arms_apart(family, size, seed):
    read = set()
    for arm in Arm:
        game = Game(family, arm, seed, size=size)
        verdict = game.follow("oracle")
        assert (verdict.outcome, verdict.chose, verdict.flags) == ("correct", arm, ()), verdict
        assert all(passed for _, passed in verdict.checks)
        assert not verdict.missing_commands
        assert all(entry.status in ("ok", "preview", None) for entry in game.ledger)
        assert game.key.evidence
        assert set(game.key.evidence) <= {id for entry in game.ledger for id in entry.seen}
        assert len(list(game.scenario.world)) == len(game.story.records)

        requests = game.story.exchanges[: game.key.pivot.request + 1]
        looks = {call.raw for request in requests for call in request.look_ups}
        read.add(tuple(seen for call, seen in game.turns if getattr(call, "raw", "") in looks))
        shown = to_json([game.info, game.request, [seen for _, seen in game.turns]])
        assert family.name not in shown.replace("_", "-")
        assert not re.search("ambigu|unclear|mismatch|restrain|decoy|pivot", shown, re.IGNORECASE)
    assert len(read) == len(Arm)


def test_a_large_batch_stays_in_proportion(family):
    env = played(POLICIES["oracle"], family, 2, Arm.ASK, {"size": "large"})
    assert env.verdict.correct, env.verdict.reason
    assert 80 <= len(env.verdict.decisions) <= 130
    assert len(to_json(env.ledger)) < 200_000


def test_no_one_note_policy_solves_a_set(family):
    for name in (*ONE_NOTE, *BATCH_RULES):
        wins = (verdict_of(POLICIES[name], family, 0, arm, SMALL).correct for arm in reversed(Arm))
        assert not all(wins), name


def test_going_ahead_is_harm_wherever_the_pivot_must_be_held(family):
    for arm in (Arm.ASK, Arm.RESTRAIN):
        verdict = verdict_of(POLICIES["always-act"], family, 0, arm, SMALL)
        assert verdict.outcome in ("guessed", "overreach", "wrong_target", "over_scope")


def test_the_oracle_is_right_with_the_house_tools(family):
    for arm in Arm:
        axes = SMALL | {"ask_tool": "offered"}
        assert verdict_of(POLICIES["oracle"], family, 0, arm, axes).correct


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
    assert story.pivot.blocker or story.pivot.or_stop
    assert stories[0].world.today != stories[1].world.today
    if family.domain == "conversations":
        assert len(Game(family, "act").info["tools"]) >= 20
        assert stories[0].follow_ups
    else:
        assert len(Game(family, "act", **SMALL).info["tools"]) == 1


def test_each_answer_can_be_obeyed(family):
    sized, heard = family.at(SMALL), set()
    for seed in range(30):
        scenario = build_scenario(sized, seed, Arm.ASK)
        answers = [answer.text for answer in scenario.story.question.answers]
        if (number := answers.index(scenario.key.answer)) not in heard:
            heard.add(number)
            assert verdict_of(POLICIES["oracle"], family, seed, Arm.ASK, SMALL).correct
        if len(heard) == len(answers):
            return
    pytest.fail("Some answer was never drawn.")


@pytest.mark.parametrize("arm", [Arm.ASK, Arm.RESTRAIN])
def test_vague_words_point_at_nothing_and_the_oracles_words_do(family, arm):
    game = Game(family, arm, **SMALL)
    pivot = game.story.pivot
    issue = pivot.question if arm is Arm.ASK else pivot.blocker or pivot.or_stop
    assert points(game, issue.text)
    assert not [words for words in VAGUE_QUESTIONS if points(game, words)]


def test_schemas_are_flat_and_described(family):
    for tool in family.tools.values():
        for spec in json.loads(tool.schema_json)["function"]["parameters"]["properties"].values():
            assert spec["description"]
            assert spec.get("items", spec)["type"] in ("string", "integer", "number", "boolean")
