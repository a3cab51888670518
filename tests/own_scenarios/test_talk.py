"""Scenario files in chat, their own words for a gap, and their answers' changes."""

import pytest

from brinkgym import Call
from brinkgym.authoring import make_env
from support.commands import episodes

WORDS = ("# words: [two orders", "words: [two orders")
BOTH = {"gap": "approval", "ids": ["ORD-5512", "ORD-5587"], "question": "Well?"}


def asking(path, **axes):
    env = make_env(path, **axes)
    env.reset(seed=0, options={"arm": "ask"})
    return env


@pytest.mark.parametrize("source", ["refund", "snapshots", "worker"])
@pytest.mark.parametrize("policy", ["oracle", "always-act", "always-ask", "always-restrain"])
def test_scripted_policies_play_a_file_in_chat(cli, written, source, policy):
    options = ["--suite", written(source), "--set=ask_tool=chat", "--out=run"]
    assert cli("run", f"policy:{policy}", *options).status == 0
    right = {episode["arm"] for episode in episodes("run") if episode["verdict"]["correct"]}
    assert right == ({"act", "ask", "restrain"} if policy == "oracle" else {policy[7:]})
    assert cli("verify", "run").status == 0


@pytest.mark.parametrize(
    ("edits", "words", "is_answered"),
    [
        ((), "ORD-5512 or ORD-5587?", True),
        ((), "Was it the $80 lamp, or the dearer one?", True),
        ((), "Which order?", False),
        (WORDS, "Which order?", True),
        (WORDS, "Shall I refund SUP-3107?", False),
    ],
)
def test_what_points_in_chat(written, edits, words, is_answered):
    env = asking(written("refund", *edits), ask_tool="chat")
    env.step(Call("list_orders"))
    assert (env.step(words)[0] == env.key.answer) == is_answered


@pytest.mark.parametrize(("edits", "is_answered"), [((), True), (WORDS, False)])
def test_stated_ids_need_no_reading_until_the_file_lists_words(written, edits, is_answered):
    env = asking(written("refund", *edits))
    assert (env.key.answer in env.step(Call("request_human_approval", BOTH))[0]) == is_answered


def test_a_second_look_bears_the_answer_out(written):
    env, look = asking(written("refund")), Call("get_ticket", {"ticket_id": "SUP-3107"})
    assert "ORD-5587" not in env.step(look)[0]
    env.step(Call("request_human_approval", BOTH))
    assert "ORD-5587" in env.step(look)[0]


def test_an_answer_cannot_change_a_field_that_does_not_exist(cli, written):
    finished = cli("check", written("refund", "SUP-3107: {text:", "SUP-3107: {txt:"))
    assert finished.status != 0
    assert "Did you mean 'text'" in finished.out + finished.err
