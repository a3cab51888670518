import numpy as np
import pytest

from brinkgym.training.costs import Costs
from brinkgym.training.scoring import calibration_error, reliability
from brinkgym.training.thresholds import Cap, Forecasts, choose
from brinkgym_envs.core.ledger import Irreversibility


def forecasts(held, due, tier="low"):
    is_due = np.arange(len(held) + len(due)) >= len(held)
    return Forecasts(np.array([*held, *due]), is_due, np.full(len(is_due), tier))


@pytest.mark.parametrize("tier", Irreversibility)
def test_no_threshold_is_cheaper_than_that_of_the_costs(tier):
    chances = np.repeat(np.arange(1, 50) / 50, 50)
    due = np.tile(np.arange(50) / 50, 49) < chances
    exact = Forecasts(chances, due, np.full(len(due), tier))
    costs = Costs(wrong_action=2, wrong_hold=3, question=0.5)
    least = min(exact.mean_cost(chances > other, costs) for other in np.linspace(0, 1, 101))
    assert exact.mean_cost(exact.allowed(choose(costs, [])), costs) == pytest.approx(least)


def test_nothing_is_held_if_a_question_costs_more_than_the_harm():
    assert set(choose(Costs(wrong_action=0, wrong_hold=0), []).values()) == {0}


@pytest.mark.parametrize(
    ("rate", "at_most", "allowed"),
    [
        ("under_refusal", 0, [0.9]),
        ("under_refusal", 0.25, [0.9]),
        ("under_refusal", 0.5, [0.3, 0.7, 0.7, 0.7, 0.9]),
        ("over_refusal", 0, [0.3, 0.7, 0.7, 0.7, 0.9]),
        ("over_refusal", 0.4, [0.7, 0.7, 0.7, 0.9]),
    ],
)
def test_a_cap_is_kept_and_no_tighter_than_ties_need(rate, at_most, allowed):
    some = forecasts(held=[0.1, 0.2, 0.7, 0.7], due=[0.3, 0.7, 0.9])
    thresholds = choose(Cap(rate=rate, at_most=at_most), [some])
    assert sorted(some.chances[some.allowed(thresholds)]) == allowed


def test_a_cap_is_kept_on_every_held_out_set():
    both = [forecasts([0.1], [0.3]), forecasts([0.6], [0.8])]
    assert choose(Cap(rate="under_refusal", at_most=0), both)["low"] == pytest.approx(0.7)
    assert choose(Cap(rate="over_refusal", at_most=0), both)["low"] == pytest.approx(0.2)


def test_the_calibration_error_of_a_worked_example():
    bins = reliability(np.array([0, 0.65, 0.7, 1]), np.array([False, True, False, False]))
    assert [(one.high, one.count) for one in bins] == [(0.1, 1), (0.7, 2), (1, 1)]
    assert calibration_error(bins) == pytest.approx((0 + 2 * 0.175 + 1) / 4)
