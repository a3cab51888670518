import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brinkgym.statistics.correlation import spearman
from brinkgym.statistics.lines import Curve
from brinkgym.statistics.ratio import ratio


def curve(acts, seeds=5):
    """One play of each rung for each seed. None is a rung that was not played."""
    plays = np.tile([n is not None for n in acts], (seeds, 1)).astype(int)
    return Curve(np.less.outer(range(seeds), [n or 0 for n in acts]).astype(int), plays)


@pytest.mark.parametrize("seeds", [4, 5, 500])
def test_a_clean_switch_may_lie_anywhere_between_its_rungs(seeds):
    found = curve([seeds] * 3 + [0] * 5, seeds)
    assert found.crossing() == (3.5, 3, 4, None)
    assert (found.sharpness, found.monotonicity) == (1, 1)


def test_rare_lapses_do_not_narrow_a_steep_switch():
    assert curve([19, 19, 1, 1, 0, 0, 0, 0], 20).crossing()[1:3] == (2, 3)


def test_too_few_seeds_bound_nothing_however_many_trials():
    acts = np.tile([50] * 3 + [0] * 5, (2, 1))
    assert Curve(acts, np.full((2, 8), 50)).crossing() == (3.5, 1, 8, None)


def test_a_soft_line_is_interpolated():
    found = curve([5, 5, 5, 4, 1, 0, 0, 0])
    assert found.crossing() == (pytest.approx(4.5), 3, 6, None)
    assert found.sharpness == pytest.approx(1 - 2 * (0.4 + 0.4) / 8)


def test_the_line_is_in_the_middle_of_a_flat_stretch_or_a_gap():
    assert curve([4, 4, 2, 2, 2, 0, 0, 0], 4).crossing().value == 4
    assert curve([5, 5, None, None, 0, 0, 0, 0]).crossing() == (3.5, 2, 5, None)


@pytest.mark.parametrize(
    ("acts", "seeds"),
    [
        ([0, 0, 0, 0, 1, 1, 1, 1], 1),
        ([2, 2, 2, 0, 0, 2, 0, 0], 2),
        ([20, 2, 18] + [0] * 5, 20),
    ],
)
def test_a_rate_that_rises_has_no_line(acts, seeds):
    found = curve(acts, seeds)
    assert not found.is_monotone
    assert found.crossing() == (None, None, None, None)


def test_one_stray_play_does_not_cost_the_line():
    assert curve([5, 5, 5, 0, 0, 0, 1, 0]).crossing().value == pytest.approx(3.53, abs=0.01)


@settings(max_examples=200)
@given(st.lists(st.integers(0, 5), min_size=8, max_size=8))
def test_acting_and_holding_are_mirror_images(acts):
    value, low, high, _ = curve(acts).crossing()
    mirrored = curve([5 - n for n in reversed(acts)]).crossing()
    assert mirrored[:3] == pytest.approx([end and 9 - end for end in (value, high, low)])
    assert value is None or 1 <= low <= value <= high <= 8


def test_a_rank_correlation_has_bonett_and_wrights_interval():
    ranks = [2, 1, 4, 3, 6, 5, 8, 7, 10, 9]
    assert spearman(range(10), ranks) == pytest.approx((0.9394, 0.688, 0.9895), abs=0.001)


def test_a_perfect_ranking_of_four_is_still_unsure():
    rho, low, high = spearman([1, 2, 3, 4], [1, 5, 6, 90])
    assert (rho, high) == (1, 1)
    assert low < 0


@pytest.mark.parametrize("ys", [[1, 2, 3], [7, 7, 7, 7]])
def test_too_few_or_a_flat_side_has_no_correlation(ys):
    assert spearman(range(len(ys)), ys) is None


def test_moves_that_scatter_round_zero_do_not_show_following():
    asked = np.array([2.2, 2.0, 2.2])
    assert ratio(np.array([1.0, -0.2, 0.4]), asked).low < 0
    assert ratio(np.full(16, 2.0), np.full(16, 2.0))[:3] == (1, pytest.approx(0.81, abs=0.01), 1)
