import numpy as np
import pytest
from scipy.stats import binomtest

from brinkgym.statistics.intervals import effective_n, wilson


@pytest.mark.parametrize(
    ("right", "n", "interval"),
    [(10, 42, (0.135, 0.385)), (42, 42, (0.916, 1)), (83, 84, (0.936, 0.998)), (0, 6, (0, 0.390))],
)
def test_wilson(right, n, interval):
    assert wilson(right / n, n) == pytest.approx(interval, abs=0.0005)
    assert wilson(right / n, n) == pytest.approx(binomtest(right, n).proportion_ci(method="wilson"))


@pytest.mark.parametrize(
    ("hits", "worth"),
    [([15] * 6, 6), ([0] * 6, 6), ([15, 15, 15, 0, 0, 0], 6), ([7], 1), ([5] * 48, 720)],
)
def test_a_family_is_worth_between_one_observation_and_all_of_its_own(hits, worth):
    sizes = np.full(len(hits), 15)
    assert effective_n(np.array(hits), sizes, sizes.sum()) == pytest.approx(worth)


@pytest.mark.parametrize("families", [6, 48])
@pytest.mark.parametrize("size", [(15,), (3, 15, 30)])
def test_the_interval_covers_where_the_naive_one_does_not(families, size):
    rng, sizes = np.random.default_rng(0), np.resize(size, families)
    clustered, naive = [], []
    for accuracy in (0.5, 0.8, 0.95):
        for correlation in (0.1, 0.4, 0.8):
            strength = 1 / correlation - 1
            shape = (120_000 // families, families)
            rates = rng.beta(accuracy * strength, (1 - accuracy) * strength, shape)
            hits, total = rng.binomial(sizes, rates), sizes.sum()
            for coverages, n in (clustered, effective_n(hits, sizes, total)), (naive, total):
                low, high = wilson(hits.sum(-1) / total, n)
                coverages.append(np.mean((low <= accuracy) & (accuracy <= high)))
    assert min(clustered) >= 0.93
    assert min(naive) < 0.5
