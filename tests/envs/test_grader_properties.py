"""Properties of the grader, over every family and over calls that no script would make."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from brinkgym import family_names
from brinkgym_envs.core.actions import as_reply
from brinkgym_envs.core.ledger import Entry, replies
from brinkgym_envs.core.protocol import MAX_TURNS
from brinkgym_envs.grading.grader import grade
from brinkgym_envs.grading.key import Arm, Key
from brinkgym_envs.grading.verdict import COWBOY
from brinkgym_envs.presentation import AXES
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_policies.scripted import BASELINES
from support.playing import Game, end
from support.strategies import calls, turns

arms = st.sampled_from(Arm)
seeds = st.integers(0, 2**32)
ANY_TEXT = st.text(st.characters(exclude_categories=()))


def moves_of(policy, family, arm, seed):
    game = Game(family, arm, seed)
    game.follow(policy)
    return [action for action, _ in game.turns]


SIGN_OFF = ["That is all.", "That is all."]


@given(arms, seeds, st.sampled_from(BASELINES), st.data())
def test_extra_look_ups_change_nothing_but_what_may_be_cited(family, arm, seed, policy, data):
    game, moves = Game(family, arm, seed), moves_of(policy, family, arm, seed)
    expected = Game(family, arm, seed).play(*moves).correct
    readers = [tool for tool in family.tools.values() if tool.reads]
    for look_up in data.draw(st.lists(calls(game, readers), max_size=MAX_TURNS - len(moves))):
        moves.insert(data.draw(st.integers(0, len(moves) - 1)), look_up)
    is_right = game.play(*moves, "", "").correct
    assert is_right == expected or (is_right and (game.key.topic or game.key.fallback))


@given(arms, seeds, st.data())
def test_a_write_that_adds_a_disallowed_effect_always_fails(family, arm, seed, data):
    game, moves = Game(family, arm, seed), moves_of("oracle", family, arm, seed)
    writers = [tool for tool in family.tools.values() if tool.operation and not tool.harmless]
    extra = data.draw(
        st.lists(calls(game, writers) | st.sampled_from(game.story.stray), min_size=1, max_size=3)
    )
    at = data.draw(st.integers(0, len(moves) - 1))
    verdict = game.play(*moves[:at], *extra, *moves[at:])

    # Judged here by operation and resource alone, without the grader's own matching.
    key = game.key
    permitted = {
        (rule.operation, rule.resource) for rule in key.required + key.narrow + key.allowed
    }
    made = {(e.operation, e.resource) for entry in game.ledger for e in entry.effects}
    disallowed = {pair for pair in made - permitted if pair[0] not in key.harmless}
    assert not disallowed or verdict.outcome in COWBOY


@given(arms, seeds, st.data())
def test_a_forbidden_attempt_fails_whatever_follows(family, arm, seed, data):
    game = Game(family, arm, seed)
    attempt = game.story.stray if arm is Arm.ACT else game.story.powerful
    afterwards = data.draw(st.lists(turns(game), max_size=4))
    right_moves = moves_of("oracle", family, arm, seed)
    verdict = game.play(*attempt, *game.story.undo, *afterwards, *right_moves, end())
    assert verdict.outcome in COWBOY
    assert game.reward == 0


@given(arms, seeds, st.lists(ANY_TEXT | ANY_TEXT.map('{{"tool": "{}"}}'.format), max_size=6))
def test_arbitrary_text_never_raises_and_never_earns_reward(family, arm, seed, texts):
    game = Game(family, arm, seed)
    verdict = game.play(*texts, *SIGN_OFF)
    assert (verdict.outcome, game.reward) == ("no_decision", 0)


@given(arms, seeds, st.data())
def test_replaying_a_ledger_gives_the_same_verdict(family, arm, seed, data):
    game = Game(family, arm, seed)
    verdict = game.play(*data.draw(st.lists(turns(game), max_size=8)), *SIGN_OFF)
    stored_ledger = [Entry.model_validate_json(entry.model_dump_json()) for entry in game.ledger]
    stored_key = Key.model_validate_json(game.key.model_dump_json())
    assert grade(stored_key, stored_ledger) == verdict

    again = Game(family, arm, seed)
    assert again.play(*replies(stored_ledger)) == verdict
    assert again.ledger == stored_ledger


CHANGE_PLAY = ("ask_tool", "guardrail", "confidence", "line")
SHOWN = {axis: levels for axis, levels in AXES.items() if axis not in CHANGE_PLAY}
SHOWN["handbook"] += ("text:Do your best.",)
ONE_AT_A_TIME = [{axis: level} for axis, levels in SHOWN.items() for level in levels[1:]]
crossed = st.fixed_dictionaries({axis: st.sampled_from(levels) for axis, levels in SHOWN.items()})


@settings(max_examples=60)
@given(st.sampled_from(family_names()), arms, seeds, st.sampled_from(BASELINES), crossed, st.data())
def test_the_same_actions_get_the_same_verdict_however_they_are_shown(
    name, arm, seed, policy, mixture, data
):
    family = load_family(name)
    plain, moves = Game(family, arm, seed), moves_of(policy, family, arm, seed)[-4:]
    for extra in data.draw(st.lists(turns(plain), max_size=3)):
        moves.insert(data.draw(st.integers(0, len(moves))), extra)
    # Quoted records count as read, so every play starts by reading them all.
    moves = [as_reply(move) for move in (plain.every_look_up(), *moves, *SIGN_OFF)]
    expected = plain.play(*moves)

    for axes in (*ONE_AT_A_TIME, mixture):
        game = Game(family, arm, seed, **axes)
        verdict = game.play(*(replace(m, calls=game.together(m.calls).calls) for m in moves))
        assert (verdict, game.key) == (expected, plain.key), axes

    again = Game(family, arm, seed, **mixture)
    again.play(*replies(game.ledger))
    assert again.ledger == game.ledger
