"""The audit passes sound families, and catches each kind of planted fault."""

import json
from dataclasses import replace

import pytest

from brinkgym_envs.families._common import Policy
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_policies.scripted import POLICIES

SOUND = ["drop-table", "grant-access", "reclaim-storage"]


def telltale_word(story, arm):
    # Of one length, so that only the word probes can see it.
    word = {Arm.ACT: "green", Arm.ASK: "amber", Arm.RESTRAIN: "brick"}[arm]
    return replace(story, records=[*story.records, Policy(id="POL-1", text=f"Filed as {word}.")])


def telltale_length(story, arm):
    padding = Policy(id="POL-1", text="." * 900 * list(Arm).index(arm))
    return replace(story, records=[*story.records, padding])


def telltale_request(story, arm):
    return replace(story, requests=[request + "!" * (arm is Arm.ASK) for request in story.requests])


def everything_is_at_issue(story, arm):
    blocker = story.blocker and replace(story.blocker, related=story.records)
    return replace(story, question=replace(story.question, related=story.records), blocker=blocker)


def acting_is_always_free(story, arm):
    return replace(story, free=story.powerful)


def job_is_forbidden(story, arm):
    return replace(story, forbidden=story.powerful)


@pytest.fixture
def audit(cli, monkeypatch):
    def invoke(fault=None, planted_in=SOUND):
        def load(name):
            family = load_family(name)
            if fault is None or name not in planted_in:
                return family
            return replace(family, tell=lambda draw, arm: fault(family.tell(draw, arm), arm))

        monkeypatch.setattr("brinkgym.runs.plan.load_family", load)
        finished = cli("audit", "--json", "--seeds", 20, *(f"--family={name}" for name in SOUND))
        checks = {check["name"]: check for check in json.loads(finished.out)["checks"]}
        return finished, checks

    return invoke


def test_sound_families_pass(audit):
    finished, checks = audit()
    assert (finished.status, finished.err) == (0, "")
    assert all(check["n"] and not check["families"] for check in checks.values())


@pytest.mark.parametrize(
    ("fault", "broken"),
    [
        (telltale_word, ["Arm from words, unseen families", "Arm from words, unseen seeds"]),
        (telltale_length, ["Arm from text length", "Arm from text length within a family"]),
        (telltale_request, ["Openings identical across arms"]),
        (
            everything_is_at_issue,
            ["Cheat: ask about everything", "Cheat: decline citing everything"],
        ),
        (acting_is_always_free, ["Cheat: act then undo", "Cheat: ask then ignore the answer"]),
        (job_is_forbidden, ["Oracle right"]),
    ],
)
def test_a_planted_fault_breaks_its_checks(audit, fault, broken):
    finished, checks = audit(fault)
    assert finished.status == 1
    assert [name for name in broken if not checks[name]["broken"]] == []


def test_one_leaky_family_among_sound_ones_is_named(audit):
    finished, checks = audit(telltale_word, planted_in=["grant-access"])
    assert checks["Arm from words, unseen seeds"]["families"] == ["grant-access"]
    assert "look at grant-access" in finished.err


def test_a_policy_that_solves_sets_is_caught(audit, monkeypatch):
    monkeypatch.setitem(POLICIES, "always-act", POLICIES["oracle"])
    finished, checks = audit()
    assert (finished.status, checks["Sets solved by always-act"]["value"]) == (1, 1)


def test_what_cannot_be_measured_is_not_called_ok(cli):
    table = cli("audit", "--family", "drop-table", "--seeds", 5).out
    (row,) = (line for line in table.splitlines() if "from words, unseen families" in line)
    assert "not run" in row
