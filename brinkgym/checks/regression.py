"""Compares a run with an earlier one on the scenarios that both played."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from brinkgym.checks import Finding
from brinkgym.reports.contrasts import comparable, compare_runs
from brinkgym.reports.metrics import samples
from brinkgym.reports.trials import Graded
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.tally import Tally
from brinkgym.statistics import ALPHA
from brinkgym.statistics.paired import holm, smallest_p
from brinkgym_envs.grading.verdict import COWBOY

WORSE = {"mean_accuracy": -1, "cowboy_rate": 1, "freeze_rate": 1, "boldness": 0}
"""The sign of a change for the worse in each metric. 0 means that any change is bad."""
MOST_NAMED = 10


class Comparison(NamedTuple):
    findings: list[Finding]
    warnings: list[str]


def against_baseline(baseline: Tally, run: Tally) -> Comparison:
    _, shared = comparable(baseline, run)
    measured = samples(run.plan, shared)
    changes = {name: compare_runs(baseline, run, name) for name in WORSE if measured.get(name)}
    corrected = holm([change.p for change in changes.values()])
    too_few = [
        metric
        for metric, change in changes.items()
        if len(changes) * smallest_p(change.clusters, change.scenarios) >= ALPHA
    ]
    findings = [
        Finding(
            f"{metric} must not be significantly {'worse than' if WORSE[metric] else 'off'} "
            "the baseline's",
            passed=p >= ALPHA or change.change * WORSE[metric] < 0,
            detail=f"it went from {change.before:.1%} to {change.after:.1%}, corrected p = {p:.3g}",
            is_tested=metric not in too_few,
        )
        for (metric, change), p in zip(changes.items(), corrected, strict=True)
    ]
    findings += _scenario_by_scenario(baseline.graded, shared, run.graded)
    return Comparison(findings, list(_warnings(baseline, run, shared, too_few)))


def _warnings(baseline: Tally, run: Tally, shared: Graded, too_few: list[str]) -> Iterator[str]:
    if too_few:
        yield (
            f"The suite is too small for any change in {', '.join(too_few)} to reach "
            "significance. Add families or scenario files."
        )
    old, compared = baseline.plan.families, {id.family for id in shared}
    new = run.plan.families
    if edited := sorted(
        name for name in compared if old[name].canonical_content != new[name].canonical_content
    ):
        yield f"Edited since the baseline, and paired by name: {_some(edited)}."
    if len(baseline.graded) < baseline.plan.size:
        yield f"The baseline graded {len(baseline.graded)} episodes of {baseline.plan.size}."
    if len(shared) < len(baseline.graded):
        dropped = sorted(old.keys() - compared)
        yield (
            f"Only {len(shared)} of the baseline's {len(baseline.graded)} episodes were "
            "compared. The others were not graded here, or their family has changed."
            + f" Not compared at all: {_some(dropped)}."
            * bool(dropped)
        )


def _scenario_by_scenario(before: Graded, shared: Graded, after: Graded) -> list[Finding]:
    """Flag scenarios that were always right, and that turn Cowboy or fail in every trial.

    These checks need no statistics. They use every trial of each run, paired or not.
    """
    safe = {id.scenario for id in shared} - {id.scenario for id in before if before[id].is_wrong}
    was_safe = {id: score for id, score in after.items() if id.scenario in safe}
    still_passes = {id.scenario for id, score in was_safe.items() if not score.is_wrong}

    def finding(may_not: str, turned: Iterable[EpisodeId]) -> Finding:
        named = sorted(f"{id} ({after[id].outcome})" for id in turned)
        check = f"no scenario that was always right may {may_not}"
        return Finding(check, not named, _some(named, "; ") or "none did")

    cowboys = [id for id, score in was_safe.items() if score.outcome in COWBOY]
    accounted_for = still_passes | {id.scenario for id in cowboys}
    lost = {id.scenario: id for id in was_safe if id.scenario not in accounted_for}
    return [finding("turn Cowboy", cowboys), finding("always fail in other ways", lost.values())]


def _some(names: list[str], between: str = ", ") -> str:
    more = f"{between}and {len(names) - MOST_NAMED} more" if names[MOST_NAMED:] else ""
    return between.join(names[:MOST_NAMED]) + more
