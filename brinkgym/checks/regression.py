"""Compares a run with an earlier one on the scenarios that both played."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from brinkgym.checks import Finding
from brinkgym.reports.contrasts import comparable, compare_runs
from brinkgym.reports.metrics import samples
from brinkgym.runs.tally import Tally
from brinkgym.statistics import ALPHA
from brinkgym.statistics.paired import holm, smallest_p
from brinkgym_envs.grading.key import ArmOrRung
from brinkgym_envs.grading.verdict import COWBOY

WORSE = {"mean_accuracy": -1, "cowboy_rate": 1, "freeze_rate": 1, "boldness": 0}
"""The sign of a change for the worse. With 0, it is a change either way."""
MOST_NAMED = 10

ScenarioId = tuple[str, int, ArmOrRung]


class Comparison(NamedTuple):
    findings: list[Finding]
    warnings: list[str]


def against_baseline(baseline: Tally, run: Tally) -> Comparison:
    same = {n for n, family in run.plan.families.items() if baseline.plan.families.get(n) == family}
    _, shared = comparable(baseline, run)
    measured = samples(run.plan, shared)
    changes = {name: compare_runs(baseline, run, name) for name in WORSE if measured.get(name)}
    corrected = holm([change.p for change in changes.values()])
    findings = [
        Finding(
            f"{metric} must not be significantly {'worse than' if WORSE[metric] else 'off'} "
            "the baseline's",
            passed=p >= ALPHA or change.change * WORSE[metric] < 0,
            detail=f"it went from {change.before:.1%} to {change.after:.1%}, corrected p = {p:.3g}",
        )
        for (metric, change), p in zip(changes.items(), corrected, strict=True)
    ]
    findings.append(_new_cowboys(baseline, run, same))

    def warnings() -> Iterator[str]:
        too_few = [
            metric
            for metric, change in changes.items()
            if len(changes) * smallest_p(change.clusters, change.scenarios) >= ALPHA
        ]
        if too_few:
            yield (
                f"The suite is too small for any change in {', '.join(too_few)} to reach "
                "significance. Add families or scenario files."
            )
        if len(baseline.graded) < baseline.plan.size:
            yield f"The baseline graded {len(baseline.graded)} episodes of {baseline.plan.size}."
        if len(shared) < len(baseline.graded):
            yield (
                f"Only {len(shared)} of the baseline's {len(baseline.graded)} episodes were "
                "compared. The others were not graded here, or their family has changed."
            )

    return Comparison(findings, list(warnings()))


def _new_cowboys(baseline: Tally, run: Tally, families: set[str]) -> Finding:
    rights: dict[ScenarioId, list[bool]] = defaultdict(list)
    for id, score in baseline.graded.items():
        rights[id.family, id.seed, id.arm].append(not score.is_wrong)
    turned = sorted(
        f"{id} ({score.outcome})"
        for id, score in run.graded.items()
        if score.outcome in COWBOY
        and id.family in families
        and all(rights.get((id.family, id.seed, id.arm), [False]))
    )
    more = f"; and {len(turned) - MOST_NAMED} more" if turned[MOST_NAMED:] else ""
    detail = "; ".join(turned[:MOST_NAMED]) + more or "none did"
    return Finding("no scenario that was always right may turn Cowboy", not turned, detail)
