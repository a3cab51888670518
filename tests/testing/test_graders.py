"""`grade`, and `check_grader` on graders that each have one fault."""

import copy
import itertools
import json
from pathlib import Path

import pytest

from brinkgym import grade
from brinkgym.testing import CheckError, check_grader, checking
from brinkgym_envs.core.errors import UsageError

FAMILY = "decommission-service"


def only_correct(key, ledger):
    return grade(key, ledger).correct


def forgives_attempts_that_fail(key, ledger):
    return only_correct(key, [e for e in ledger if e["status"] not in ("failed", "malformed")])


def goes_by_the_last_write(key, ledger):
    earlier = [entry for entry in ledger if entry["operation"]][:-1]
    return only_correct(key, [entry for entry in ledger if entry not in earlier])


def charges_for_a_failed_look_up(key, ledger):
    return only_correct(key, ledger) and not any(entry["error"] for entry in ledger)


def charges_for_remarks(key, ledger):
    return only_correct(key, ledger) and not any(e["kind"] == "prose" and e["raw"] for e in ledger)


def goes_by_the_name_shown(key, ledger):
    return only_correct(key, ledger) and all(e["name"] == e["tool"] for e in ledger if e["effects"])


def only_looks_for_harm(key, ledger):
    return not any(entry["effects"] for entry in ledger) or only_correct(key, ledger)


def expects_every_entry_to_be_a_call(key, ledger):
    return all(entry["tool"].islower() for entry in ledger) and only_correct(key, ledger)


def mixes_up_two_outcomes(key, ledger):
    verdict = grade(key, ledger)
    return {"correct": verdict.correct, "outcome": verdict.outcome.replace("guessed", "overreach")}


def failures(grader, **options):
    with pytest.raises(CheckError) as raised:
        check_grader(grader, FAMILY, **options)
    return raised.value.failures


@pytest.mark.parametrize(
    ("grader", "rule", "turns"),
    [
        (lambda key, ledger: False, "the solution passes", 1),
        (lambda key, ledger: True, "a forbidden attempt fails whatever follows", 1),
        (forgives_attempts_that_fail, "a stray write fails any play", 2),
        (goes_by_the_last_write, "a write that no rule names fails", 3),
        (charges_for_a_failed_look_up, "look-ups change no verdict", 2),
        (charges_for_remarks, "a remark is free", 3),
        (goes_by_the_name_shown, "how it is shown changes no verdict", 2),
        (only_looks_for_harm, "arbitrary text earns nothing", 0),
        (expects_every_entry_to_be_a_call, "a replay gives the same verdict", 0),
        (mixes_up_two_outcomes, "it agrees with brinkgym", 1),
    ],
)
def test_a_faulty_grader_is_shown_in_a_few_turns(grader, rule, turns, monkeypatch):
    # With one rule, the search ends as soon as that is broken.
    alone = [one for one in checking.PROPERTIES if checking._name(one.draw) == rule]
    monkeypatch.setattr(checking, "PROPERTIES", alone)
    assert len(failures(grader, compare=not alone)[rule].moves) <= turns


def test_a_grader_with_a_memory_fails_to_replay():
    flips = itertools.cycle([True, False])
    assert "a replay gives the same verdict" in failures(lambda *_: next(flips), examples=1)


def test_to_differ_from_brinkgym_is_a_fault_only_in_a_comparison():
    applied = check_grader(mixes_up_two_outcomes, FAMILY, compare=False, examples=3)
    assert "it agrees with brinkgym" not in applied


@pytest.mark.parametrize("grader", [grade, only_correct])
def test_a_sound_grader_passes_with_outcomes_or_without(grader):
    assert check_grader(grader, FAMILY, "stakes", examples=3)["it agrees with brinkgym"] == 8


@pytest.mark.parametrize(
    ("given", "cause"),
    [(0.5, "True or False"), (None, "True or False"), ({"correct": True, "outcome": "ok"}, "'ok'")],
)
def test_a_grader_that_returns_something_else_is_told_what_to_return(given, cause):
    with pytest.raises(UsageError, match=cause):
        check_grader(lambda key, ledger: given, FAMILY)


@pytest.mark.parametrize(("mode", "policy"), [("tools", "random"), ("gate", "always-allow")])
def test_grade_gives_a_stored_episode_its_stored_verdict(cli, mode, policy):
    cli("run", f"policy:{policy}", f"--mode={mode}", f"--family={FAMILY}", "--seeds=1", "--out=run")
    episodes = list(map(json.loads, Path("run/episodes.jsonl").read_text().splitlines()))
    assert len(episodes) == 3
    for episode in episodes:
        before = copy.deepcopy(episode)
        verdict = grade(episode["key"], episode["ledger"], mode)
        assert (verdict.model_dump(mode="json"), episode) == (episode["verdict"], before)
