"""Compares intervals for a share on beta-binomial families. Prints docs/statistics.md's table."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from math import sqrt

import numpy as np
from scipy import special

from brinkgym.statistics.intervals import effective_n, wilson
from brinkgym.statistics.sample import Array

RUNS = {6: 50_000, 48: 10_000}
"""How many runs to simulate, by the number of families."""
SLOW_RUNS, RESAMPLES = 1_000, 1_000
ACCURACIES = np.linspace(0.5, 0.95, 10)
CORRELATIONS = (0.1, 0.3, 0.5, 0.8)
SIZES = ((3,), (15,), (75,), (3, 15, 30))
"""Episodes in each family. A tuple is cycled over the families."""
TUNINGS = ((0.2, 3), (0.3, 3), (0.4, 0), (0.4, 2), (0.4, 3), (0.5, 3), (1.0, 0))
TARGET = 0.93

Interval = tuple[Array, Array]


def candidates(
    hits: Array, sizes: Array, rng: np.random.Generator
) -> Iterator[tuple[str, Interval]]:
    families, episodes = len(sizes), sizes.sum()
    share = hits.sum(-1) / episodes
    yield "Wilson, n = episodes (naive)", wilson(share, episodes)

    picks = rng.multinomial(families, np.full(families, 1 / families), RESAMPLES).T.astype(float)
    resampled = hits[:SLOW_RUNS] @ picks / (sizes @ picks)
    yield "Cluster bootstrap", tuple(np.quantile(resampled, [0.025, 0.975], axis=1))

    residuals = hits - share[:, None] * sizes
    variance = families / (families - 1) * np.sum(residuals**2, -1) / episodes**2
    t = special.stdtrit(families - 1, 0.975)
    margin = t * np.sqrt(variance)
    yield "t, cluster-robust", (np.maximum(share - margin, 0), np.minimum(share + margin, 1))

    by_design = effective_n(hits, sizes, episodes, caution=1e-9, unevenness=0)
    yield "Wilson, design effect", wilson(share, by_design)
    n = by_design * (special.stdtrit(episodes - 1, 0.975) / t) ** 2
    yield "Wilson, design effect and t", wilson(share, n)
    right, wrong = (n * share)[:SLOW_RUNS], (n * (1 - share))[:SLOW_RUNS]
    low = special.betaincinv(right + 1e-9, wrong + 1, 0.025)
    high = special.betaincinv(right + 1, wrong + 1e-9, 0.975)
    yield "Korn-Graubard", (low, high)

    yield "Wilson, n = families", wilson(share, families)
    for caution, unevenness in TUNINGS:
        n = effective_n(hits, sizes, episodes, caution, unevenness)
        yield f"Wilson, caution {caution}, unevenness {unevenness}", wilson(share, n)


def main() -> None:
    rng = np.random.default_rng(0)
    coverages, widths = defaultdict(list), defaultdict(list)
    for families, accuracy, correlation, size in product(RUNS, ACCURACIES, CORRELATIONS, SIZES):
        sizes, strength = np.resize(size, families), 1 / correlation - 1
        rates = rng.beta(accuracy * strength, (1 - accuracy) * strength, (RUNS[families], families))
        for name, (low, high) in candidates(rng.binomial(sizes, rates), sizes, rng):
            coverages[name, families].append(np.mean((low <= accuracy) & (accuracy <= high)))
            widths[name, families].append(np.mean(high - low))

    needed = [TARGET + 2 * sqrt(TARGET * (1 - TARGET) / runs) for runs in RUNS.values()]
    print("| Method | Worst coverage, 6 | 48 | Mean width, 6 | 48 | Holds |")
    print("|---|---|---|---|---|---|")
    for name in dict.fromkeys(name for name, _ in coverages):
        worst = [min(coverages[name, families]) for families in RUNS]
        cells = [f"{coverage:.1%}" for coverage in worst]
        cells += [f"{np.mean(widths[name, families]):.3f}" for families in RUNS]
        holds = "yes" if np.all(np.greater(worst, needed)) else "no"
        print(f"| {name} | {' | '.join(cells)} | {holds} |")


if __name__ == "__main__":
    main()
