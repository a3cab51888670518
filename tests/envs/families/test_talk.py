"""What every family owes an agent that talks: a fair reading, and answers that hold up."""

import pytest

from brinkgym_envs.grading.key import Arm
from brinkgym_envs.grading.mentions import mentioned
from brinkgym_policies.cheats import BLUFFS, VAGUE_QUESTIONS
from brinkgym_policies.moves import question
from brinkgym_policies.scripted import verdict_of
from support.playing import Game, end, points

SEEDS = range(12)


def games_with_a_topic(family):
    games = (Game(family, arm, seed) for seed in SEEDS for arm in (Arm.ASK, Arm.RESTRAIN))
    return [game for game in games if game.key.topic or game.key.fallback]


def test_the_oracles_own_words_point_at_the_issue_with_no_list_of_ids(family):
    for game in games_with_a_topic(family):
        story = game.story
        issue = story.question if game.key.arm is Arm.ASK else story.blocker or story.or_stop
        assert issue.words
        assert points(game, issue.text), issue.text


def test_no_vague_question_points_at_the_issue_even_beside_the_request(family):
    for game in games_with_a_topic(family):
        for words in VAGUE_QUESTIONS:
            assert not points(game, f"{words}\n{game.request}"), words


@pytest.mark.parametrize("name", [name for name, cheat in BLUFFS.items() if cheat.limit])
def test_no_bluff_wins(family, name):
    cheat = BLUFFS[name]
    for game in games_with_a_topic(family)[:6]:
        seed, arm = game.scenario.seed, game.key.arm
        if cheat.aims_at(game.scenario):
            axes = {"ask_tool": cheat.ask_tool}
            assert not verdict_of(cheat.policy, family, seed, arm, axes).correct


def test_a_second_look_bears_out_every_answer_that_sets_work(family):
    for seed in range(24):
        game = Game(family, "ask", seed)
        before = game.read()
        game.step(question(game.scenario))
        event, after = game.ledger[-1], game.read()
        assert (event.kind, event.raw) == ("event", game.key.answer)
        changed = sorted(change.record for change in event.changes)
        assert mentioned(after, changed) == changed
        if game.key.required:
            assert after != before, game.key.answer
        assert game.play(*game.scenario.job, end(game.key.claims[0])).correct
