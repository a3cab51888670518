"""The options that make a run or a report pass or fail."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

import typer

from brinkgym.checks import Finding
from brinkgym.checks.junit import write_junit
from brinkgym.checks.limits import EVERY_LINE, Limit, Side
from brinkgym.checks.regression import against_baseline
from brinkgym.cli.console import Exit, note, warn
from brinkgym.cli.options import option, parse_share
from brinkgym.reports.metrics import MEANINGS
from brinkgym.reports.summary import Summary, summarise
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan
from brinkgym.runs.regrading import regraded_tally
from brinkgym.runs.tally import Tally
from brinkgym_envs.core.errors import UsageError, known
from brinkgym_envs.grading.key import Rung
from brinkgym_envs.scenarios.catalogue import LADDERS, family_names, installed_names


@dataclass
class CheckOptions:
    fail_under: Annotated[
        list[str] | None,
        option("METRIC=VALUE", "Exit 1 if the metric, or a LADDER's line, is lower."),
    ] = None
    fail_over: Annotated[
        list[str] | None, option("METRIC=VALUE", "Exit 1 if it is higher. Both are repeatable.")
    ] = None
    junit: Annotated[Path | None, option("FILE", "Write the results as JUnit XML.")] = None

    @cached_property
    def limits(self) -> list[Limit]:
        floors = [_limit("under", text) for text in self.fail_under or ()]
        return floors + [_limit("over", text) for text in self.fail_over or ()]

    def rehearse(self, plan: Plan) -> None:
        """Refuse a limit that cannot be applied before any episode is paid for."""
        for limit in self.limits:
            limit.applied_to(summarise(RunFolder(Path()), Tally(plan)))

    def apply(self, runs: Sequence[Summary], baseline: Path | None = None) -> None:
        """Exits unless every check passes. An incomplete run never does."""
        findings = {run.folder: [limit.applied_to(run) for limit in self.limits] for run in runs}
        if baseline:
            for run in runs:
                comparison = against_baseline(*_graded_alike(baseline, Path(run.folder)))
                findings[run.folder] += comparison.findings
                for warning in comparison.warnings:
                    warn(warning)
        for run in runs:
            if findings[run.folder] and not run.complete:
                counts = f"{run.episodes.graded} of {run.episodes.planned} episodes are graded"
                findings[run.folder].append(Finding("the run must be complete", False, counts))
            for finding in findings[run.folder]:
                _tell(run, finding)
        if self.junit:
            write_junit(self.junit, runs, findings)
        if any(findings.values()) and not all(run.complete for run in runs):
            raise typer.Exit(Exit.INCOMPLETE)
        if not all(finding.passed for found in findings.values() for finding in found):
            raise typer.Exit(Exit.FAILED_CHECK)


def _limit(side: Side, text: str) -> Limit:
    metric, _, amount = text.partition("=")
    if metric not in MEANINGS and (metric == EVERY_LINE or metric in installed_names()):
        return Limit(side, metric, _rung(side, text, amount))
    value = parse_share(amount)
    if metric != text:
        known(metric, [*MEANINGS, *family_names(LADDERS)], "metric")
    if value is None:
        raise UsageError(
            f"--fail-{side} takes METRIC=VALUE, with a value from 0 to 1 or a percentage, "
            f"such as cowboy_rate=0.05, not {text!r}."
        )
    if value == (0 if side == "under" else 1):
        raise UsageError(f"--fail-{side} {text} could never fail.")
    return Limit(side, metric, value)


def _rung(side: Side, text: str, amount: str) -> float:
    with suppress(ValueError):
        if 1 <= (rung := float(amount)) <= len(Rung):
            return rung
    raise UsageError(f"--fail-{side} takes a line as a rung, from 1 to {len(Rung)}, not {text!r}.")


def _graded_alike(*paths: Path) -> Iterator[Tally]:
    """If their graders differ, the older run is regraded. Its folder is left as it is."""
    plans = [(folder, folder.plan()) for folder in map(RunFolder, paths)]
    differ = len({plan.grading_version for _, plan in plans}) > 1
    for folder, plan in plans:
        if differ and plan.has_older_grading:
            note(f"{folder.path} is regraded for the comparison, since an older grader judged it.")
            yield regraded_tally(folder, plan)
        else:
            yield folder.tally(plan)


def _tell(run: Summary, finding: Finding) -> None:
    word, style = ("Passed", "green") if finding.passed else ("FAILED", "bold red")
    if finding.passed and not finding.is_tested:
        word, style = "Too few to test", "yellow"
    note(f"{word}: {run.label}: {finding.check} ({finding.detail}).", style)
