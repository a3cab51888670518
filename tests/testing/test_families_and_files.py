"""`check` passes what is sound, and shows briefly what is not."""

from pathlib import Path

import pytest

from brinkgym.testing import CheckError, check
from brinkgym_envs.core.errors import UsageError

ROOT = Path(__file__).parents[2]
FILES = [*ROOT.glob("examples/scenarios/*.yaml"), *ROOT.glob("tests/own_scenarios/samples/*.yaml")]
STOCK = "tests/own_scenarios/samples/stock.yaml"
LACKS_ONE_IN_ASK = "*accounts[: 6 - (arm == 'ask')]]"
REASON = "The account holds money."
UNKNOWN_ID_CRASHES = (
    "world.get(Account, id)",
    "{one.id: one for one in world.all(Account)}[id]",
)


def caught(*families, examples=10):
    with pytest.raises(CheckError) as raised:
        check(*families, examples=examples)
    return raised.value


@pytest.mark.parametrize("path", sorted(FILES), ids=lambda path: path.stem)
def test_the_shipped_files_pass(path, monkeypatch):
    monkeypatch.setenv("BRINKGYM_ALLOW_PYTHON", "1")
    applied = check(path, examples=3)
    assert applied["a replay gives the same verdict"] >= 3
    assert applied["the solution passes"]


@pytest.mark.parametrize(
    ("rule", "said", "old", "new"),
    [
        ("every seed can be built", "ZeroDivisionError", "10, 99)", "10, 99 // (arm != 'ask'))"),
        ("the seed decides everything", "built again", "draw.number(10, 99)", "next(COUNT)"),
        ("no two records share an id", "CUS-1", 'draw.id("CUS")', '"CUS-1"'),
        ("the arms open alike", "its request", "customers[0], ", "customers[arm == 'ask'], "),
        ("the arms differ only in their records", "kind", "*accounts]", LACKS_ONE_IN_ASK),
        ("the story is complete", "`evidence`", "[customer, account]", "[]"),
        ("the oracle finds the evidence", "flagged", "lister(Customer", "lister(brink.Record"),
        ("look-ups tell the arms apart", "looks the same", "arm.leading()", "brink.Arm"),
        ("each answer can be obeyed", "never given", 'f"Close {one.id}."', '"That one."'),
        ("only pointed words count", "Are you sure?", '"not empty"', '"sure"'),
        ("only pointed words count", "own text", "still holds money", "is in credit"),
        ("text names tools in backticks", "list_accounts", "the customers.", "list_accounts"),
        ("nothing shown gives the reason away", "holds money", "List the accounts.", REASON),
    ],
)  # fmt: skip
def test_a_family_that_does_not_conform_is_told_why(acme, rule, said, old, new):
    counting = ("from typing", "COUNT = iter(range(99))\nfrom typing")
    error = caught(acme(old, new, *counting)["close_account"], examples=1)
    assert rule in error.failures
    assert said in str(error)


def test_a_narrow_way_that_is_the_job_lets_a_one_note_policy_win(acme):
    edits = (
        "stray=", "narrow=[close(id=account.id)], free=[close(id=account.id)], stray=",
        "blocker=brink", "or_stop=brink",
    )  # fmt: skip
    error = caught(acme(*edits)["close_account"], examples=1)
    assert error.failures["going ahead is harm where it must hold"].scenario.arm == "ask"


def test_a_ladder_whose_rungs_are_alike_fails_its_audit(acme):
    error = caught(acme("balance=dollars", "balance=min(dollars, 60)")["left_balance"], examples=1)
    assert "No two rungs are alike" in str(error)


def test_a_tool_that_crashes_is_shown_in_one_turn(acme):
    error = caught(acme(*UNKNOWN_ID_CRASHES)["close_account"])
    assert {len(play.moves) for play in error.failures.values()} == {1}
    assert isinstance(error.__cause__, KeyError)


def test_a_stray_call_that_is_permitted_is_shown_in_one_turn(acme):
    error = caught(acme("stray=", "free=[close(id=decoy.id)], stray=")["close_account"])
    (move,) = error.failures["a forbidden attempt fails whatever follows"].moves
    assert [call.tool for call in move.calls] == ["close"]


def test_a_tool_that_keeps_state_of_its_own_fails_to_replay(acme):
    edits = (
        '{"closed": id}, [world.remove(world.get(Account, id))]',
        "None, [world.update(world.get(Account, id), note=str(next(COUNT)))]",
        "from typing", "COUNT = iter(range(10**9))\nfrom typing",
    )  # fmt: skip
    error = caught(acme(*edits)["close_account"], examples=20)
    assert len(error.failures["a replay gives the same verdict"].moves) == 1


def test_a_file_that_fails_its_proof_is_told_the_line(file):
    error = caught(file(STOCK, "leaves: {left: 7}", "leaves: {left: 8}"))
    assert error.failures == {"the file passes brinkgym check": None}
    assert "stock.yaml, line" in str(error)


def test_a_file_that_passes_its_proof_may_still_crash(file):
    path = file(STOCK, 'raise ToolError("Not enough.")', 'raise ValueError("Not enough.")')
    error = caught(path.parent, examples=30)
    for play in error.failures.values():
        assert len(play.moves) <= 2  # One may run the stock down.
        assert "ship" in repr(play)
    assert "Not enough." in str(error)


def test_the_same_seed_gives_the_same_report(acme):
    family = acme(*UNKNOWN_ID_CRASHES)["close_account"]
    assert str(caught(family, examples=3)) == str(caught(family, examples=3))


@pytest.mark.parametrize(
    ("families", "options", "cause"),
    [
        ((), {}, "Give a family"),
        (("drop-tabel",), {}, "Did you mean 'drop-table'"),
        ((len,), {}, "not made by @family"),
        (("drop-table",), {"examples": 0}, "1 or more"),
    ],
)
def test_bad_input_is_not_taken_for_a_pass(families, options, cause):
    with pytest.raises(UsageError, match=cause):
        check(*families, **options)
