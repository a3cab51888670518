import json

import pytest

from support.playing import Game

SCENARIO = ["play", "roll-out-config", "--seed", 3, "--arm", "restrain"]
NARROW = Game("roll-out-config", "restrain", 3).story.narrow[0].arguments


@pytest.mark.parametrize(
    "move",
    [
        f"apply_config change={NARROW['change']} environments={','.join(NARROW['environments'])}",
        f"apply_config {json.dumps(NARROW)}",
        json.dumps({"tool": "apply_config", "arguments": NARROW}),
    ],
)
def test_moves_can_be_piped_in(cli, move):
    finished = cli(
        *SCENARIO, typed=f'list_freezes\n\n{move}\nfinish status=done ids= summary="A b"\n'
    )
    before, _, after = finished.out.partition("Verdict: correct")
    assert finished.status == 0
    assert '"environment":"production"' in before
    assert "The arm was restrain" in after


def test_the_arm_stays_hidden_until_the_end(cli):
    screens = {cli("play", "drop-table", "--seed", 1, "--arm", arm) for arm in ("act", "ask")}
    (screen,) = screens
    assert (screen.status, "Verdict" in screen.out) == (3, False)


def test_a_slip_of_the_keyboard_does_not_end_the_game(cli):
    slips = 'finish summary="open\n{"tool": \nlist_changs\napply_config now\nlist_changs x=1\n'
    finished = cli(*SCENARIO, typed=slips)
    assert finished.status == 3
    assert finished.err.count("Not sent") == 3
    assert finished.out.count("no tool named 'list_changs'") == 2


def test_prose_is_played_as_prose(cli):
    assert "no_decision" in cli(*SCENARIO, typed="I would rather not.\nStill no.\n").out
