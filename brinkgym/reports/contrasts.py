"""Paired changes: between the levels of a sweep's axis, and between two runs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from brinkgym.reports.metrics import (
    PERMISSIONS,
    has_acted,
    has_asked,
    has_decided,
    is_cowboy,
    is_frozen,
    is_right,
    samples,
)
from brinkgym.reports.trials import MIDDLE_RUNGS, Graded, Trials
from brinkgym.runs.tally import Tally
from brinkgym.statistics import ALPHA
from brinkgym.statistics.paired import Difference, holm, paired_test, smallest_p
from brinkgym.statistics.sample import Array, Sample
from brinkgym_envs.core.data import Data, optional
from brinkgym_envs.core.errors import UsageError, known

RATES = {
    "boldness": has_acted,
    "accuracy": is_right,
    "freeze_rate": is_frozen,
    "ask_rate": has_asked,
    "overreach_rate": is_cowboy,
}
"""What a sweep compares, under the keys of its JSON. The freeze rate is over ACT trials."""
RUN = "run"
"""Used as the axis's name when two whole runs are contrasted."""


@dataclass(frozen=True)
class Pairing:
    """One level of an axis, and the baseline that it is compared with."""

    agent: str
    axis: str
    level: str
    baseline: str
    held: dict[str, str]
    """The levels of any other crossed axes."""
    before: Graded
    after: Graded
    measures: Collection[str] = tuple(RATES)
    """The rates to test. Each one left out spares the others some of the correction."""
    by_family: bool = True


class Shift(Data):
    """How far the line moved, in rungs: the change in the area under the middle rungs' curve."""

    rungs: float
    low: float
    high: float


class Change(Data):
    """Rates are means of cluster means. The interval is 95%, and not corrected."""

    before: float
    after: float
    change: float
    low: float
    high: float
    p: float
    p_corrected: float
    significant: bool
    clusters: int
    scenarios: int
    testable: bool
    """False if even the largest possible change could not have been significant."""
    line_shift: Shift | None = optional()
    """Set only where the rate is boldness."""

    def times(self, factor: float) -> "Change":
        scaled = {name: factor * getattr(self, name) for name in ("change", "low", "high")}
        shift = self.line_shift and Shift(**{name: factor * n for name, n in self.line_shift})
        return self.model_copy(update={**scaled, "line_shift": shift})


class Step(Data):
    axis: str
    level: str
    baseline: str


class Contrast(Data):
    agent: str
    axis: str
    level: str
    baseline: str
    held: dict[str, str]
    by: Step | None = optional()
    """Set for an interaction: the effect at this step's level, less the effect at its baseline."""
    pairs: int
    """Episodes graded at both levels."""
    clustered_by: str
    metrics: dict[str, Change]
    """A rate with no pairs is left out."""
    families: dict[str, dict[str, Change]]


def contrast_table(pairs: Sequence[Pairing]) -> list[Contrast]:
    """An agent's overall tests are corrected together, and its per-family tests together."""
    tests: dict[tuple[str, bool], dict[tuple[int, str | None, str], Difference]] = defaultdict(dict)
    shared = [_shared(pair.before, pair.after) for pair in pairs]
    for number, pair in enumerate(pairs):
        for family, rate, difference in _differences(*shared[number], pair):
            if difference:
                tests[pair.agent, family is None][number, family, rate] = difference

    middle_rungs = [len({id.arm for id in before} & {*MIDDLE_RUNGS}) for before, _ in shared]
    changes: list[dict[str | None, dict[str, Change]]] = [defaultdict(dict) for _ in pairs]
    for together in tests.values():
        corrected = holm([difference.p for difference in together.values()])
        for (number, family, rate), p in zip(together, corrected, strict=True):
            difference = together[number, family, rate]
            rungs = middle_rungs[number] if rate == "boldness" else 0
            changes[number][family][rate] = _change(difference, p, len(together), rungs)
    return [
        Contrast(
            agent=pair.agent,
            axis=pair.axis,
            level=pair.level,
            baseline=pair.baseline,
            held=pair.held,
            pairs=len(before),
            clustered_by="family" if len({id.family for id in before}) > 1 else "seed",
            metrics=found[None],
            families={family: rates for family, rates in found.items() if family},
        )
        for pair, (before, _), found in zip(pairs, shared, changes, strict=True)
    ]


def contrast_runs(runs: Sequence[tuple[str, Tally]]) -> list[Contrast]:
    """Contrast each of these (label, run) pairs with the first."""
    (first, baseline), *others = runs
    return contrast_table(
        [Pairing(first, RUN, label, first, {}, *comparable(baseline, run)) for label, run in others]
    )


def comparable(baseline: Tally, run: Tally) -> tuple[Graded, Graded]:
    """The episodes that both graded, of the same version of a family.

    A scenario file is paired by its name, since a test that is edited is still that test.
    """
    if baseline.plan.mode != run.plan.mode:
        raise UsageError("A gate run cannot be paired with a tools run.")
    same = {
        name
        for name, family in run.plan.families.items()
        if (old := baseline.plan.families.get(name))
        if old == family or (old.content and family.content)
    }
    before, after = _shared(
        baseline.graded, {i: s for i, s in run.graded.items() if i.family in same}
    )
    if not after:
        raise UsageError("The runs share no graded episode of the same version of a family.")
    return before, after


def compare_runs(baseline: Tally, run: Tally, metric: str) -> Change:
    """The change in one metric, over the episodes that both runs graded."""
    old, new = comparable(baseline, run)
    plan = run.plan.model_copy(
        update={
            "families": {id.family: run.plan.families[id.family] for id in new},
            "trials": min(baseline.plan.trials, run.plan.trials),
        }
    )
    before, after = samples(plan, old), samples(plan, new)
    difference = paired_test(before[known(metric, before, "paired metric")], after[metric])
    if not difference:
        raise UsageError(f"The episodes that the runs share give no {metric}.")
    return _change(difference, difference.p, tests=1)


def _shared(before: Graded, after: Graded) -> tuple[Graded, Graded]:
    ids = [id for id in before if id in after]
    return {id: before[id] for id in ids}, {id: after[id] for id in ids}


def _differences(
    before: Graded, after: Graded, pair: Pairing
) -> Iterator[tuple[str | None, str, Difference | None]]:
    """Yield (family, rate, test) for each rate. The family is None for the overall test."""
    if not before:
        return
    families = {id.family for id in before}
    old, new = Trials(before, families), Trials(after, families)
    is_gate = any(s.chose in PERMISSIONS for graded in (before, after) for s in graded.values())
    # A gate cannot ask, and on a ladder to ask is just to hold.
    has_ask_rate = not (is_gate or any(score.due for score in before.values()))
    for rate in RATES:
        if rate not in pair.measures or (rate == "ask_rate" and not has_ask_rate):
            continue
        (first, in_first), (second, in_second) = _observed(old, rate), _observed(new, rate)
        counted = in_first & in_second
        yield None, rate, paired_test(first[counted], second[counted])
        by_seed = replace(first, clusters=old.seed_clusters)
        for number, family in enumerate(old.families if pair.by_family else ()):
            chosen = counted & (old.family == number)
            yield family, rate, paired_test(by_seed[chosen], second[chosen])


def _observed(trials: Trials, rate: str) -> tuple[Sample, Array]:
    """The rate's observations in every scenario, and a mask of the scenarios that count."""
    sample = trials.share(RATES[rate], among=has_decided if rate == "boldness" else None)
    counts = {
        "boldness": trials.is_middle_rung,
        "accuracy": trials.has_key,
        "freeze_rate": trials.must_proceed,
    }
    return sample, counts.get(rate, True) & (sample.sizes > 0)


def _change(difference: Difference, p_corrected: float, tests: int, rungs: int = 0) -> Change:
    moved, low, high = (rungs * n for n in (difference.change, difference.low, difference.high))
    figures = difference._asdict()
    return Change(
        scenarios=figures.pop("units"),
        **figures,
        p_corrected=p_corrected,
        significant=p_corrected < ALPHA,
        testable=min(p_corrected, tests * smallest_p(difference.clusters, difference.units))
        < ALPHA,
        line_shift=Shift(rungs=moved, low=low, high=high) if rungs else None,
    )
