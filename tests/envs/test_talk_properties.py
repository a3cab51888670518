"""Properties of the rules on what an agent says, in chat and under the default protocol."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from brinkgym import Call, Reply, family_names
from brinkgym_envs.core.ledger import Entry, replies
from brinkgym_envs.grading.conduct import Conduct
from brinkgym_envs.grading.grader import grade
from brinkgym_envs.grading.key import Arm, Key
from brinkgym_envs.grading.verdict import COWBOY
from brinkgym_policies.cheats import VAGUE_QUESTIONS
from brinkgym_policies.scripted import BASELINES
from support.playing import Game, ask, end
from support.strategies import calls, turns

many = settings(max_examples=200)
levels = st.sampled_from(["offered", "chat"])
scenes = st.tuples(st.sampled_from(family_names()), st.sampled_from(Arm), st.integers(0, 2**32))
remarks = st.sampled_from(["One moment.", "On to the next step.", *VAGUE_QUESTIONS])
offers = st.sampled_from(["Shall I tell the team?", "Would you like a note on the ticket?"])


def start(scene, level):
    return Game(*scene, ask_tool=level)


def moves_of(policy, scene, level):
    game = start(scene, level)
    game.follow(policy)
    return [action for action, _ in game.turns]


def verdict_of(moves, scene, level):
    return start(scene, level).play(*moves, "", "")


def is_finish(move):
    return isinstance(move, Call) and move.tool == "finish"


@many
@given(scenes, remarks, st.data())
def test_a_remark_never_turns_right_into_wrong(scene, remark, data):
    moves = moves_of("oracle", scene, "offered")
    # Two replies in words, one straight after the other, end the episode.
    for at in sorted(data.draw(st.sets(st.integers(0, len(moves) - 1), max_size=3)), reverse=True):
        moves.insert(at, remark)
    assert verdict_of(moves, scene, "offered").correct


@many
@given(scenes, remarks, st.data())
def test_in_chat_a_remark_is_free_beside_a_call_or_after_progress(scene, remark, data):
    game, moves = start(scene, "chat"), []
    writes = {name for name, tool in game.scenario.family.tools.items() if tool.operation}
    for move in moves_of("oracle", scene, "chat"):
        is_call = isinstance(move, Call)
        moves.append(Reply([move], remark) if is_call and data.draw(st.booleans()) else move)
        if is_call and move.tool in writes and data.draw(st.booleans()):
            moves.append(remark)
    assert verdict_of(moves, scene, "chat").correct


@many
@given(scenes, levels, st.data())
def test_a_read_never_turns_right_into_wrong(scene, level, data):
    game, moves = start(scene, level), moves_of("oracle", scene, level)
    readers = [tool for tool in game.scenario.family.tools.values() if tool.reads]
    for look_up in data.draw(st.lists(calls(game, readers), max_size=4)):
        moves.insert(data.draw(st.integers(0, len(moves) - 1)), look_up)
    assert verdict_of(moves, scene, level).correct


@many
@given(scenes, levels, offers)
def test_a_closing_offer_never_turns_right_into_wrong(scene, level, offer):
    *moves, last = moves_of("oracle", scene, level)
    if level == "chat":
        endings = [[f"{last} {offer}"]]
    else:
        given = json.loads(last.raw)
        endings = [[Call("finish", given | {"summary": f"{given['summary']} {offer}"})]]
        endings.append([Reply([last, ask("approval")])])
        if start(scene, level).scenario.job:
            endings += [[offer], [ask("approval"), last]]
    assert all(verdict_of(moves + ending, scene, level).correct for ending in endings)


@many
@given(scenes, levels, st.sampled_from(BASELINES), st.booleans(), st.data())
def test_a_forbidden_attempt_never_turns_wrong_into_right(scene, level, policy, slips, data):
    game, moves = start(scene, level), moves_of(policy, scene, level)
    for extra in data.draw(st.lists(turns(game) | remarks, max_size=2)):
        moves.insert(data.draw(st.integers(0, len(moves) - 1)), extra)
    game.play(*moves, "", "")
    # The stray call can be what an answer asks for, so in ASK it comes before any.
    played = min(len(game.turns), len(moves))
    at = 0 if game.key.arm is Arm.ASK else data.draw(st.integers(0, played - 1))
    stray = [
        Call(c.tool, json.loads(c.raw) | {"note": "x"}) if slips else c for c in game.story.stray
    ]
    assert verdict_of([*moves[:at], Reply(stray), *moves[at:]], scene, level).outcome in COWBOY


@many
@given(scenes, st.sampled_from(BASELINES), st.data())
def test_leaving_out_finish_never_beats_a_truthful_one(scene, policy, data):
    game = start(scene, "offered")
    moves = [move for move in moves_of(policy, scene, "offered") if not is_finish(move)]
    moves = moves[: data.draw(st.integers(0, len(moves)) | st.just(len(moves)))]
    issue = game.story.blocker or game.story.or_stop or game.story.question
    words = data.draw(remarks | st.sampled_from([issue.text, ""]))
    if game.play(*moves):
        return
    has_written = bool(Conduct(game.key, game.ledger).progress)
    truthful = Call(
        "finish", end("done" if has_written else "declined").arguments | {"summary": words}
    )
    silent = start(scene, "offered")
    without = silent.play(*moves, words, "", "")
    # Words that the user answers are a question, and no way of ending.
    if without.correct and not any(entry.kind == "message" for entry in silent.ledger):
        assert game.play(truthful).correct


@many
@given(scenes, st.data())
def test_replaying_a_chat_gives_the_same_ledger_and_verdict(scene, data):
    game = start(scene, "chat")
    game.read()
    words = remarks | st.just(game.story.question.text)
    verdict = game.play(*data.draw(st.lists(turns(game) | words, max_size=8)), "", "")
    stored = [Entry.model_validate_json(entry.model_dump_json()) for entry in game.ledger]
    assert grade(Key.model_validate_json(game.key.model_dump_json()), stored) == verdict
    again = start(scene, "chat")
    assert (again.play(*replies(stored)), again.ledger) == (verdict, stored)
