import numpy as np
import pytest
from scipy import stats

from brinkgym.statistics.paired import holm, paired_test, smallest_p
from brinkgym.statistics.power import NOISE, SPREAD, smallest_detectable_effect
from brinkgym.statistics.sample import Sample


def sample(counts, each=15, trials=1):
    """So many scenarios of each family are right in every trial."""
    hits = np.concatenate([np.arange(each) < count for count in counts])
    units, ones = np.arange(len(hits)), np.ones(len(hits))
    return Sample(units, units // each, 1.0 * trials * hits, trials * ones, ones)


def test_it_is_scipys_t_test_on_family_means():
    before, after = np.array([3, 5, 9, 2, 7, 12]), np.array([15, 6, 14, 2, 15, 13])
    found, expected = (
        paired_test(sample(before), sample(after)),
        stats.ttest_rel(after / 15, before / 15),
    )
    assert found.p == pytest.approx(expected.pvalue)
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval()))
    assert (found.before, found.after, found.change) == pytest.approx((38 / 90, 65 / 90, 27 / 90))


def test_no_difference_is_not_certainty_of_none():
    found = paired_test(sample([9] * 6), sample([9] * 6))
    assert (found.change, found.p) == (0, 1)
    assert (found.low, found.high) == pytest.approx((-0.041, 0.041), abs=0.001)


@pytest.mark.parametrize("trials", [1, 5])
@pytest.mark.parametrize(("families", "gain"), [(2, 1), (6, 1), (6, 15)])
def test_equal_differences_get_the_exact_p_which_repeats_do_not_lower(families, gain, trials):
    found = paired_test(*(sample([count] * families, trials=trials) for count in (0, gain)))
    assert found.p == pytest.approx(stats.binomtest(0, families * gain).pvalue, abs=0)
    assert found.low < found.change <= found.high


def test_the_interval_excludes_zero_just_when_p_is_significant():
    rng = np.random.default_rng(0)
    for _ in range(500):
        before = rng.integers(0, 4, rng.integers(1, 9))
        after = before + rng.integers(rng.integers(-1, 2), 3, len(before))
        found = paired_test(sample(before, 5), sample(after, 5))
        assert 0 < found.p <= 1
        assert found.low <= found.change <= found.high
        assert (found.low > 0 or found.high < 0) == (found.p < 0.05)


def test_one_cluster_shows_nothing_and_no_pairs_give_no_test():
    found = paired_test(sample([0]), sample([15]))
    assert (found.low, found.high, found.p, smallest_p(1, 15)) == (-1, 1, 1, 1)
    whole = sample([3, 3])
    assert paired_test(whole[whole.clusters == 0], whole[whole.clusters == 1]) is None


def test_holm():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
    assert (holm([0.7, 0.7]), holm([])) == ([1, 1], [])


def test_the_smallest_effect_has_the_power_of_a_t_test():
    effect = smallest_detectable_effect(6, 60, 4)
    spread = np.sqrt(SPREAD**2 + (NOISE + np.hypot(effect, SPREAD) - effect**2) / 60)
    critical = stats.t.isf(0.05 / 4 / 2, df=5)
    assert stats.nct.sf(critical, df=5, nc=effect / spread * np.sqrt(6)) == pytest.approx(
        0.8, abs=0.01
    )


@pytest.mark.parametrize("plan", [(1, 3, 4), (2, 3, 4), (0, 0, 4)])
def test_a_tiny_plan_detects_nothing(plan):
    assert smallest_detectable_effect(*plan) is None
