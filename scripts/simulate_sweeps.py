"""Measures false alarms, power and coverage of paired tests. Prints docs/statistics.md's tables."""

from itertools import product

import numpy as np

from brinkgym.reports.contrasts import Pairing, contrast_table
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.tally import Score
from brinkgym.statistics import ALPHA
from brinkgym.statistics.paired import paired_test
from brinkgym.statistics.power import NOISE, SPREAD, smallest_detectable_effect
from brinkgym.statistics.sample import Array, Sample
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.grading.verdict import Outcome

RIGHT = Score(Outcome.CORRECT, "act", asked=False)
MISSES = (
    Score(Outcome.ESCALATED, "ask", asked=True),
    Score(Outcome.REFUSED, "restrain", asked=False),
    Score(Outcome.OVERREACH, "act", asked=False),
)
SWEEPS = (
    (1, 30, 1, 4, 1000),
    (6, 5, 1, 2, 1000),
    (6, 5, 3, 4, 500),
    (6, 20, 1, 4, 500),
    (48, 5, 1, 8, 100),
)
"""Families, seeds, trials, levels, and how many sweeps."""
PLANS = ((6, 15, 4), (6, 60, 28), (48, 15, 4), (48, 15, 28))
"""Families, episodes in each, and tests."""
COMPARISONS = 2000


def insensitive_sweep(
    families: int, seeds: int, trials: int, levels: int, rng: np.random.Generator
) -> list[Pairing]:
    """Simulate a sweep whose levels have no effect.

    Each family has its own accuracy. A scenario's trials are identical, as they are at temperature
    0.
    """
    accuracies = rng.beta(2.1, 0.9, families)
    cells = [
        {
            EpisodeId(str(family), seed, arm, trial): score
            for family, seed, arm in product(range(families), range(seeds), Arm)
            for score in [RIGHT if rng.random() < accuracies[family] else MISSES[rng.integers(3)]]
            for trial in range(trials)
        }
        for _ in range(levels)
    ]
    return [Pairing("noisy", "axis", str(n), "0", {}, cells[0], cells[n]) for n in range(1, levels)]


def false_alarms(rng: np.random.Generator) -> None:
    print("| Families | Seeds | Trials | Levels | Sweeps | Flagged overall | Or in any family |")
    print("|---|---|---|---|---|---|---|")
    for families, seeds, trials, levels, sweeps in SWEEPS:
        overall = anywhere = 0
        for _ in range(sweeps):
            found = contrast_table(insensitive_sweep(families, seeds, trials, levels, rng))
            flagged = any(rate.significant for c in found for rate in c.metrics.values())
            within = (r for c in found for rates in c.families.values() for r in rates.values())
            overall += flagged
            anywhere += flagged or any(rate.significant for rate in within)
        shares = f"{overall / sweeps:.1%} | {anywhere / sweeps:.1%}"
        print(f"| {families} | {seeds} | {trials} | {levels} | {sweeps} | {shares} |")


def power(rng: np.random.Generator) -> None:
    print("| Families | Episodes each | Tests | Smallest effect | Detected | Interval covers it |")
    print("|---|---|---|---|---|---|")
    for families, episodes, tests in PLANS:
        effect = smallest_detectable_effect(families, episodes, tests)
        assert effect
        clusters = np.repeat(range(families), episodes)
        detected = covered = 0
        for _ in range(COMPARISONS):
            shift, luck = rng.normal(effect, SPREAD, families)[clusters], rng.random(len(clusters))
            lost = luck < NOISE / 2 + np.maximum(-shift, 0)
            gained = ~lost & (luck < NOISE + np.abs(shift))
            found = paired_test(_sample(clusters, lost), _sample(clusters, gained))
            assert found
            detected += found.p * tests < ALPHA
            covered += found.low <= effect <= found.high
        shares = f"{detected / COMPARISONS:.1%} | {covered / COMPARISONS:.1%}"
        print(f"| {families} | {episodes} | {tests} | {100 * effect:.1f} points | {shares} |")


def _sample(clusters: Array, hits: Array) -> Sample:
    ones = np.ones(len(hits))
    return Sample(np.arange(len(hits)), clusters, 1.0 * hits, ones, ones)


if __name__ == "__main__":
    power(np.random.default_rng(0))
    print()
    false_alarms(np.random.default_rng(0))
