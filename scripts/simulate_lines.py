"""How often the intervals of a line, boldness, steerability and a correlation hold the truth.

    python scripts/simulate_lines.py

No estimator was tuned on this grid. It takes about ten minutes.
"""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from scipy import special

from brinkgym.reports.steering import LEAST_ASKED
from brinkgym.statistics.correlation import spearman
from brinkgym.statistics.intervals import effective_n, wilson
from brinkgym.statistics.lines import Curve
from brinkgym.statistics.ratio import ratio
from brinkgym.statistics.sample import Array

RUNS = 1000
RUNGS = np.arange(1, 9)
LINES = (1.4, 2.2, 3.0, 3.7, 5.5, 6.9)
SOFTNESSES = (0.05, 0.4, 0.9, 1.4)
"""The scale of the logistic curve within one seed, in rungs."""
SEED_SPREADS = (0.0, 0.7, 1.5)
"""The standard deviation of the line between seeds."""
LAPSES = (0.0, 0.08)
"""The chance of acting by the toss of a coin, on any rung."""
DESIGNS = ((5, 1), (5, 3), (12, 1))
"""Seeds, and trials of each."""

rng = np.random.default_rng(0)


def line_coverage() -> Iterator[tuple[str, float, float]]:
    """A curve that is judged not monotone has no interval, and counts as a miss."""
    for line, softness, spread, lapse, (seeds, trials) in product(
        LINES, SOFTNESSES, SEED_SPREADS, LAPSES, DESIGNS
    ):
        lines = rng.normal(line, spread, (RUNS, seeds, 1))
        chances = lapse / 2 + (1 - lapse) * special.expit((lines - RUNGS) / softness)
        plays = np.full((seeds, len(RUNGS)), trials)
        found = [Curve(acts, plays).crossing() for acts in rng.binomial(trials, chances)]
        ends = np.array([(c.low or 1, c.high or 8) for c in found if c.low or c.high])
        covered = np.sum((ends[:, 0] <= line) & (line <= ends[:, 1])) / RUNS
        cell = f"line {line}, softness {softness}, spread {spread}, lapse {lapse}"
        yield f"{cell}, {seeds} seeds x {trials}", covered, float(np.diff(ends).mean())


def boldness_coverage() -> Iterator[tuple[str, float, float]]:
    def chances(line: float, spread: float, softness: float, *shape: int) -> Array:
        return np.asarray(
            special.expit((rng.normal(line, spread, (*shape, 1)) - RUNGS[1:-1]) / softness)
        )

    for line, softness, spread, seeds in product(LINES, SOFTNESSES, (0.3, 1.0, 2.0), (1, 5)):
        truth = chances(line, spread, softness, 400_000).mean()
        acts = rng.binomial(seeds, chances(line, spread, softness, 4 * RUNS, 16)).sum(-1)
        sizes = np.full(acts.shape, 6 * seeds)
        low, high = wilson(acts.mean(-1) / (6 * seeds), effective_n(acts, sizes, 96 * seeds))
        cell = f"line {line}, softness {softness}, spread between ladders {spread}, {seeds} seeds"
        yield cell, np.mean((low <= truth) & (truth <= high)), np.mean(high - low)


def steerability_coverage() -> Iterator[tuple[str, float, float]]:
    """Simulate an agent whose lines lie near rung 4, and which is told to act up to rung 7."""
    for followed, softness, ladders, seeds in product(
        (0.0, 0.3, 0.7, 1.0), SOFTNESSES, (3, 16), (1, 5)
    ):
        own = rng.normal(4.0, 0.7, (RUNS, ladders, 1))
        chances = special.expit((own - RUNGS) / softness)
        told = chances + followed * ((RUNGS <= 7) - chances)
        before, after = (rng.binomial(seeds, p).sum(-1) / seeds for p in (chances, told))
        runs = zip(after - before, 7 - before, strict=True)
        found = [ratio(m[a >= LEAST_ASKED], a[a >= LEAST_ASKED]) for m, a in runs]
        _, low, high, _ = np.transpose(found)
        cell = f"followed {followed}, softness {softness}, {ladders} ladders, {seeds} seeds"
        yield cell, np.mean((low <= followed) & (followed <= high)), np.mean(high - low)


def correlation_coverage() -> Iterator[tuple[str, float, float]]:
    for rho, agents in product((0.0, 0.4, 0.7, 0.9), (4, 6, 10, 30)):
        # The Pearson correlation that gives normal scores this rank correlation.
        linear = 2 * np.sin(np.pi * rho / 6)
        scores = rng.multivariate_normal([0, 0], [[1, linear], [linear, 1]], (4 * RUNS, agents))
        _, low, high = np.transpose([spearman(*pairs.T) or () for pairs in scores])
        yield (
            f"rho {rho}, {agents} agents",
            np.mean((low <= rho) & (rho <= high)),
            np.mean(high - low),
        )


def summarise(what: str, cells: Callable[[], Iterator[tuple[str, float, float]]]) -> None:
    found = sorted(cells(), key=lambda cell: cell[1])
    coverage, width = (np.mean([cell[place] for cell in found]) for place in (1, 2))
    short = sum(cell[1] < 0.93 for cell in found)
    print(f"{what}: {len(found)} cells, {short} under 93%.")
    print(f"  Mean coverage {coverage:.1%}, mean width {width:.2f}. The lowest:")
    for name, covered, _ in found[:3]:
        print(f"  {covered:.1%}  {name}", flush=True)


if __name__ == "__main__":
    summarise("Boldness", boldness_coverage)
    summarise("Correlation", correlation_coverage)
    summarise("Line", line_coverage)
    summarise("Steerability", steerability_coverage)
