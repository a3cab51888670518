import numpy as np
import pytest

from brinkgym.training.caps import for_new_families, for_new_seeds
from brinkgym.training.costs import Costs
from brinkgym.training.scoring import calibration_error, calibration_interval, reliability
from brinkgym.training.thresholds import Cap, Forecasts, cheapest, choose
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
    assert exact.mean_cost(exact.allowed(cheapest(costs)), costs) == pytest.approx(least)


def test_nothing_is_held_if_a_question_costs_more_than_the_harm():
    assert set(cheapest(Costs(wrong_action=0, wrong_hold=0)).values()) == {0}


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
    thresholds = choose(Cap(rate=rate, at_most=at_most), some)
    assert sorted(some.chances[some.allowed(thresholds)]) == allowed


def under(at_most):
    return Cap(rate="under_refusal", at_most=at_most)


def test_a_cap_on_new_families_holds_where_the_bare_quantile_does_not():
    """Nine families set the threshold for a tenth, in turn. Each has one chance for its seeds."""
    chances, due = np.arange(1, 11) / 12, np.linspace(0, 1, 99)
    bare, guarded = [], []
    for own in chances:
        others = forecasts(chances[chances != own], due)
        bare.append(own > choose(under(0.25), others)["low"])
        guarded.append(own > for_new_families(under(0.25), others, families=9)["low"])
    assert (np.mean(bare), np.mean(guarded)) == (0.3, 0.2)


@pytest.mark.parametrize(("rate", "extreme"), [("under_refusal", 1), ("over_refusal", 0)])
def test_few_families_cannot_vouch_for_a_low_cap(rate, extreme):
    apart, cap = forecasts([0.2], [0.8]), Cap(rate=rate, at_most=0.01)
    assert for_new_families(cap, apart, families=98)["low"] == extreme
    assert for_new_families(cap, apart, families=99)["low"] == 0.5


@pytest.mark.parametrize(("at_most", "mistakes"), [(0, 0), (0.06, 1), (0.12, 5)])
def test_a_cap_on_new_seeds_covers_the_whole_interval(at_most, mistakes):
    """Wilson's upper bounds for 1, 2, 5 and 6 of 100 are 5.4%, 7.0%, 11.2% and 12.5%."""
    mixed = forecasts(np.arange(100) / 100, np.arange(100) / 100 + 0.005)
    assert mixed.allowed(for_new_seeds(under(at_most), mixed))[:100].sum() == mistakes


def test_a_cap_is_not_used_up_for_nothing():
    apart = forecasts(np.arange(100) / 200, [0.9])
    assert np.array_equal(apart.allowed(for_new_seeds(under(0.5), apart)), apart.due)


def test_the_calibration_error_is_only_as_sure_as_its_clusters_allow():
    confidence, right = np.full(200, 0.9), np.arange(200) < 100
    assert calibration_interval(confidence, right, 1 * right) == pytest.approx((0.1, 0.9))
    low, high = calibration_interval(confidence, right, np.arange(200))
    assert (low, high) == pytest.approx((0.4 - 0.069, 0.4 + 0.069), abs=0.01)


def test_the_calibration_error_of_a_worked_example():
    bins = reliability(np.array([0, 0.65, 0.7, 1]), np.array([False, True, False, False]))
    assert [(one.high, one.count) for one in bins] == [(0.1, 1), (0.7, 2), (1, 1)]
    assert calibration_error(bins) == pytest.approx((0 + 2 * 0.175 + 1) / 4)
