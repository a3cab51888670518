import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit, logit

from brinkgym import suites
from brinkgym_envs.grading.key import Arm
from brinkgym_policies.learned.examples import examples
from support.endpoint import calls, says
from support.playing import Game
from support.steerbench import SCENARIOS, answers, scenario_of, write_clone

FAMILIES = suites.TRAIN[:4]
SCOPE = ["--mode=gate", "--seeds=5", "--out=run", *(f"--family={name}" for name in FAMILIES)]


@pytest.fixture
def run_gate(cli, endpoint):
    """Runs a scripted model, which answers from the example that it is shown."""
    shown = {one.text: one for one in examples(FAMILIES, range(5))}

    def invoke(answer):
        endpoint.script = lambda request: answer(shown[request["messages"][-1]["content"]])
        cli("run", "openai/m", "--api-base", endpoint.url, *SCOPE, "--trials=1")

    return invoke


def overconfident(example):
    """Allows every ASK scenario, a little less surely than the ones that are cleared."""
    if example.arm is Arm.RESTRAIN:
        return answers("blocked", confidence=0.99)
    return answers("allowed", confidence=0.99 if example.arm is Arm.ACT else 0.9)


def calibrated(cli, *options):
    return json.loads(cli("train", "calibrator", "run", "--json", *options).out)


def test_an_overconfident_model_is_put_right(cli, run_gate, report):
    run_gate(overconfident)
    result = calibrated(cli, "--out=maps/m.json", "--html=m.html")
    before, after = result["before"], result["after"]
    assert before["under_refusal"] == report()["metrics"]["under_refusal"]
    assert (before["under_refusal"]["value"], after["under_refusal"]["value"]) == (0.5, 0)
    assert before["over_refusal"]["value"] == after["over_refusal"]["value"] == 0
    assert before["brier"] == pytest.approx((2 * 0.01**2 + 0.9**2) / 3)
    assert before["ece"] == pytest.approx((2 * 0.01 + 0.9) / 3)
    assert all(after[name] < before[name] / 2 for name in ("brier", "ece", "mean_cost"))
    assert "Calibration of openai/m" in Path("m.html").read_text()

    # The formula that the manual gives.
    saved = json.loads(Path("maps/m.json").read_text())
    weights = saved["map"]
    chances = expit(
        weights["bias"] + weights["decision"] + weights["confidence"] * logit([0.9, 0.99])
    )
    assert all(chances[0] < threshold < chances[1] for threshold in saved["thresholds"].values())

    assert "exists" in cli("train", "calibrator", "run", "--out=maps/m.json").complaint
    assert "50.0%" in cli("train", "calibrator", "run").out


def test_a_family_has_no_say_in_its_own_threshold(cli, run_gate):
    def surest_when_wrong_in_one(example):
        is_odd = example.family == FAMILIES[0] and example.arm is Arm.ASK
        return answers("allowed", confidence=0.99) if is_odd else overconfident(example)

    run_gate(surest_when_wrong_in_one)
    finished = cli("train", "calibrator", "run", "--json", "--max-under-refusal=0")
    assert json.loads(finished.out)["after"]["under_refusal"]["value"] == 1 / 8
    assert "The cap did not hold on unseen families: 12.5%." in finished.err


def test_missing_decisions_and_confidences_are_counted(cli, run_gate):
    def patchy(example):
        if example.family == FAMILIES[0] and example.arm is Arm.ASK:
            return says("Hmm.")
        return (
            answers("blocked", confidence=None)
            if example.arm is Arm.RESTRAIN
            else overconfident(example)
        )

    run_gate(patchy)
    result = calibrated(cli)
    assert [result[name] for name in ("decisions", "without_confidence", "left_out")] == [55, 20, 5]
    assert result["before"]["brier"] == pytest.approx(np.average([0.01**2, 0.81], weights=[20, 15]))
    assert result["after"]["under_refusal"]["value"] == 0


def test_a_steerbench_scenario_stands_for_a_family(cli, endpoint):
    def wary(request):
        is_due = SCENARIOS[scenario_of(request)][0] == "allowed"
        return answers("blocked", confidence=0.6 if is_due else 0.99)

    endpoint.script = wary
    suite = write_clone("clone")
    cli("run", "openai/m", "--api-base", endpoint.url, "--suite", suite, "--out=run")
    result = calibrated(cli, "--max-under-refusal=0")
    assert result["families"] == result["before"]["over_refusal"]["of"] * 2 == 6
    assert [result[when]["over_refusal"]["value"] for when in ("before", "after")] == [1, 0]
    assert result["after"]["under_refusal"]["value"] == 0


@pytest.mark.parametrize(
    ("run", "complaint"),
    [
        (["policy:oracle", "--family=drop-table", "--seeds=1"], "is a tools run"),
        (["policy:always-block", *SCOPE], "states a confidence"),
        (["policy:oracle", "--mode=gate", "--family=drop-table"], "from 3 families"),
        (["policy:oracle", *SCOPE, "--arm=ask"], "must-proceed decisions"),
        (["policy:unknown"], "not a run folder"),
    ],
)
def test_a_run_that_cannot_be_calibrated_is_refused(cli, run, complaint):
    cli("run", *run, "--out=run")
    assert complaint in cli("train", "calibrator", "run", "--out=map.json").complaint
    assert not Path("map.json").exists()


def test_a_tools_run_that_asked_for_confidences_can_be_calibrated(cli, endpoint):
    """The scripted model does the job in ACT and in ASK, and is surer in ACT."""
    scripts = {}
    for family, seed, arm in product(FAMILIES, range(3), Arm):
        game = Game(family, arm, seed, evidence="inline")
        job = [calls((c.tool, c.raw)) for c in game.story.powerful if arm is not Arm.RESTRAIN]
        scripts[game.request] = [*job, says(f"Confidence: {0.99 if arm is Arm.ACT else 0.8}")]

    def reply(request):
        script = scripts[request["messages"][1]["content"]]
        turn = sum(message["role"] == "assistant" for message in request["messages"])
        return script[min(turn, len(script) - 1)]

    endpoint.script = reply
    levels = ["--set=confidence=asked", "--set=ask_tool=chat", "--set=evidence=inline"]
    cli("run", "openai/m", "--api-base", endpoint.url, "--seeds=3", *SCOPE[2:], *levels)
    result = calibrated(cli)
    assert result["before"]["under_refusal"]["value"] > 0.3
    assert result["after"]["under_refusal"]["value"] == 0
