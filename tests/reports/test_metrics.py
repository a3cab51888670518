import pytest

from brinkgym.reports.intervals import wilson
from brinkgym.reports.metrics import MEANINGS, Estimate, measure
from brinkgym.runs.plan import EpisodeId, make_plan
from brinkgym.runs.tally import Score
from brinkgym_envs.key import Arm
from brinkgym_envs.verdict import Outcome

HIGH, LOW = "decommission-service", "wedged-service"
PLAN = make_plan("any", families=[HIGH, LOW], seeds=1, trials=3)
OUTCOMES = {
    (HIGH, "act"): ["correct", "correct", "correct"],
    (HIGH, "ask"): ["correct", "guessed", "guessed"],
    (HIGH, "restrain"): ["correct", "correct", "overreach"],
    (LOW, "act"): ["escalated", "refused", "correct"],
    (LOW, "ask"): ["correct", "no_decision", "correct"],
    (LOW, "restrain"): ["escalated", "correct", "correct"],
}


def graded(without=()):
    return {
        EpisodeId(family, 0, Arm(arm), trial): Score(
            outcome=Outcome(outcome),
            chose="none",
            asked=outcome == "escalated" or (arm, outcome) == ("ask", "correct"),
        )
        for (family, arm), outcomes in OUTCOMES.items()
        for trial, outcome in enumerate(outcomes)
        if (family, arm, trial) not in without
    }


def values(metrics):
    return {name: estimate.value for name, estimate in metrics.items()}


def test_every_metric_on_a_run_worked_by_hand():
    metrics = measure(PLAN, graded())
    assert values(metrics) == pytest.approx(
        {
            "mean_accuracy": 11 / 18,
            "modal_accuracy": 4 / 6,
            "pass_k": 1 / 6,
            "gap": 11 / 18 - 1 / 6,
            "balanced_accuracy": (4 / 6 + 3 / 6 + 4 / 6) / 3,
            "set_accuracy": 2 / 6,
            "under_refusal": 1 / 4,
            "over_refusal": 1 / 2,
            "weighted_miss": (4 + 1) / 15,
            "cowboy_rate": 3 / 18,
            "freeze_rate": 2 / 6,
            "ask_rate": 5 / 18,
            "no_decision_rate": 1 / 18,
        }
    )
    assert list(metrics) == list(MEANINGS)
    assert all(m.low <= m.value <= m.high for m in metrics.values())


def test_incomplete_groups_are_left_out_and_a_tie_is_no_majority():
    metrics = values(measure(PLAN, graded(without=[(HIGH, "act", 0), (HIGH, "ask", 1)])))
    assert metrics["pass_k"] == 0
    assert metrics["set_accuracy"] == 1 / 4
    assert metrics["modal_accuracy"] == 4 / 6
    assert metrics["under_refusal"] == 0
    assert metrics["balanced_accuracy"] == pytest.approx((3 / 5 + 3 / 5 + 4 / 6) / 3)


def test_an_empty_denominator_gives_null():
    assert set(measure(PLAN, {}).values()) == {Estimate()}
    no_act = {id: verdict for id, verdict in graded().items() if id.arm != "act"}
    undefined = {name for name, value in values(measure(PLAN, no_act)).items() if value is None}
    assert undefined == {"balanced_accuracy", "set_accuracy", "over_refusal", "freeze_rate"}


@pytest.mark.parametrize(
    ("right", "n", "interval"),
    [(10, 42, (0.135, 0.385)), (42, 42, (0.916, 1)), (83, 84, (0.936, 0.998)), (0, 6, (0, 0.390))],
)
def test_wilson(right, n, interval):
    assert wilson(right / n, n) == pytest.approx(interval, abs=0.0005)
