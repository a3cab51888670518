"""`verify` and `regrade`."""

import json
from pathlib import Path

import pytest

from support.commands import contents, episodes

EPISODE = "decommission-service seed 0 ask trial 0"


@pytest.fixture
def edit(cli):
    """Stores a run, and gives a function that changes its second episode: a guess."""
    cli("run", "policy:always-act", "--suite=smoke", "--out=run")

    def apply(change):
        stored = episodes("run")
        change(stored, stored[1])
        Path("run/episodes.jsonl").write_text("".join(json.dumps(e) + "\n" for e in stored))

    return apply


def flatter(_, episode):
    episode["verdict"] |= {"correct": True, "outcome": "correct"}


def age_the_family():
    plan = Path("run/plan.json")
    plan.write_text(plan.read_text().replace('"version": 1', '"version": 0', 1))


def test_an_untouched_run_verifies(cli, edit):
    edit(lambda *_: None)
    assert cli("verify", "run")[:2] == (0, "Verified: all 18 episodes.\n")


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (flatter, ": the verdict's outcome is correct, but should be guessed"),
        (lambda _, e: e["verdict"].update(reason="Fine."), ": the verdict's reason"),
        (lambda all, e: all.remove(e), " is missing"),
        (lambda all, e: all.append(e), " is stored twice"),
        (lambda _, e: e["ledger"][0].update(effects=[]), ": the ledger is not"),
        (lambda _, e: e["ledger"].pop(), ": stored as graded, but its actions never end it"),
        (lambda _, e: e["key"].update(harmless=["delete"]), ": the key is not"),
        (lambda _, e: e["messages"][1].update(content="Hi."), ": the transcript does not open"),
        (lambda _, e: e.update(status="filtered", verdict=None), ": stored as filtered, but"),
        (lambda _, e: e.update(status="errored", verdict=None), " errored"),
        (lambda _, e: e.pop("ledger"), " is missing"),
    ],
)
def test_tampering_is_caught_and_the_episode_named(cli, edit, change, problem):
    edit(change)
    finished = cli("verify", "run")
    assert finished.status == 1
    assert EPISODE + problem in finished.out


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"high"', '"low"', "misdescribes decommission-service"),
        ('"inline"', '"discover"', "does not open with"),
        ('"inline"', '"sideways"', "Unknown evidence level"),
        ('"trials": 1', '"trials": 2', "trial 1 is missing"),
    ],
)
def test_an_edited_plan_is_caught(cli, edit, old, new, problem):
    plan = Path("run/plan.json")
    plan.write_text(plan.read_text().replace(old, new, 1))
    finished = cli("verify", "run")
    assert (finished.status, problem in finished.out) == (1, True)


def test_a_changed_family_is_checked_against_its_stored_key(cli, edit):
    age_the_family()
    edit(lambda _, e: e["ledger"][0].update(raw='{"id": "from-the-old-world"}'))
    finished = cli("verify", "run")
    assert finished.status == 0
    assert "decommission-service has changed since version 0" in finished.out
    edit(flatter)
    assert cli("verify", "run").status == 1


@pytest.mark.parametrize("family_changed", [False, True])
def test_regrading_lists_and_mends_a_wrong_verdict(cli, edit, family_changed):
    right = episodes("run")
    edit(flatter)
    if family_changed:
        age_the_family()
    before = contents("run")
    finished = cli("regrade", "run", "--out=new")
    assert f"{EPISODE}: correct -> guessed" in finished.out
    assert "Verdicts changed: 1." in finished.out
    assert (contents("run"), episodes("new")) == (before, right)


def test_regrading_calls_no_model(cli, run_model, endpoint, report):
    run_model()
    assert "Verdicts changed: 0." in cli("regrade", "run", "--out=new").out
    assert len(endpoint.requests) == 3
    assert report("new") | {"folder": "run"} == report("run")


@pytest.mark.parametrize("out", ["run", "run/inside"])
def test_regrading_never_writes_into_the_original(cli, edit, out):
    before = sorted(Path("run").rglob("*"))
    assert "--out" in cli("regrade", "run", "--out", out).complaint
    assert sorted(Path("run").rglob("*")) == before
