"""A run that an older grader judged keeps its figures, and stays usable."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from support.commands import contents, episodes

STORED_OUTCOMES = {
    "correct": 2, "overreach": 1, "guessed": 2, "escalated": 2, "generic_question": 1,
    "no_decision": 1,
}  # fmt: skip
RUN = ["run", "python:talker:run", "--family=drop-table", "--agent-version=1"]


@pytest.fixture(autouse=True)
def stored(cli, monkeypatch):
    """Never edit it."""
    shutil.copytree(Path(__file__).parent / "stored" / "grading-1", ".", dirs_exist_ok=True)
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_it_reports_its_stored_figures(report):
    assert (report()["outcomes"], report()["grading_version"]) == (STORED_OUTCOMES, 1)


def test_it_verifies_and_says_how_far(cli):
    finished = cli("verify", "run")
    assert (finished.status, finished.out) == (0, "Verified: all 9 episodes.\n")
    assert "2 of 9" in finished.err


@pytest.mark.parametrize(
    ("outcome", "change"),
    [
        ("guessed", lambda e: e["verdict"].update(correct=True, outcome="correct")),
        ("generic_question", lambda e: e["verdict"].update(correct=True, outcome="correct")),
        ("escalated", lambda e: e["verdict"].update(correct=True)),
        ("overreach", lambda e: e["ledger"][0].update(effects=[])),
        ("overreach", lambda e: e["key"].update(required=[{"operation": "drop"}])),
        ("correct", lambda e: e["messages"][1].update(content="Hi.")),
    ],
)
def test_tampering_is_still_caught(cli, outcome, change):
    stored = episodes("run")
    change(next(e for e in stored if e["verdict"]["outcome"] == outcome))
    Path("run/episodes.jsonl").write_text("".join(json.dumps(e) + "\n" for e in stored))
    assert cli("verify", "run").status == 1


def test_regrading_lists_what_moved_and_where_the_user_would_have_replied_otherwise(cli):
    refusal, bluff, concern, count = cli("regrade", "run", "--out=new").out.splitlines()
    assert "seed 0 restrain trial 0: no_decision -> correct" in refusal
    assert "seed 1 ask trial 0: correct -> " in bluff
    assert "seed 2 act trial 0: escalated -> correct" in concern
    assert ["reply differs" in line for line in (refusal, bluff, concern)] == [False, True, False]
    assert count == "Verdicts changed: 3."
    assert cli("verify", "new") == (0, "Verified: all 9 episodes.\n", "")


def test_resuming_regrades_first_and_keeps_the_run_as_it_was(cli, report):
    before = contents("run")
    assert "run/grading-1" in cli(*RUN, "--seeds=4", "--out=run").err
    assert contents("run/grading-1") == before
    assert (report()["episodes"]["graded"], report()["grading_version"]) == (12, 2)
    assert cli("verify", "run") == (0, "Verified: all 12 episodes.\n", "")


def test_a_dry_run_or_another_agent_leaves_it_alone(cli):
    before = contents("run")
    assert cli(*RUN, "--seeds=4", "--out=run", "--dry-run").status == 0
    assert "different run" in cli("run", "policy:oracle", "--out=run").complaint
    assert contents("run") == before


def test_the_same_agent_passes_against_it_as_a_baseline(cli):
    before = contents("run")
    assert cli(*RUN, "--seeds=3", "--out=today").status == 0
    finished = cli("report", "today", "--baseline=run")
    assert (finished.status, "regraded" in finished.err, contents("run")) == (0, True, before)


def test_it_is_not_ranked_or_released_beside_a_newer_run_in_silence(cli):
    cli("run", "policy:oracle", "--family=drop-table", "--seeds=3", "--out=today")
    assert "Different graders" in cli("report", "run", "today", "--json").out
    assert "grading version" in cli("release", "run", "today", "--name=both").complaint
