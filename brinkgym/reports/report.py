"""Everything a report says. The terminal, the JSON and the page all draw on it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from brinkgym.releases.bundle import Bundle, plan_of
from brinkgym.reports.beside import Beside, gates_beside_tools
from brinkgym.reports.contrasts import Contrast, contrast_runs, contrast_table
from brinkgym.reports.correlations import Correlation, OutsideScores
from brinkgym.reports.effects import effects
from brinkgym.reports.ranking import Leaderboard, leaderboards
from brinkgym.reports.steering import Steerability, steerability
from brinkgym.reports.summary import Summary, summarise
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan
from brinkgym.runs.tally import Tally
from brinkgym.steerbench.clone import STEERBENCH
from brinkgym.steerbench.relabelling import on_human_labels
from brinkgym.steerbench.section import Labels, SteerBenchSection, steerbench_section
from brinkgym.sweeps.stored import SweepFolder, expand
from brinkgym_envs.core.data import Data
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.presentation.axes import exact_labels, level_label


class Report(Data):
    runs: list[Summary]
    leaderboards: list[Leaderboard]
    steerbench: SteerBenchSection | None
    gate_beside_tools: list[Beside]
    sweeps: list[Path]
    contrasts: list[Contrast]
    effects: list[Contrast]
    """The main effects and interactions of crossed sweeps."""
    steerability: list[Steerability]
    correlations: list[Correlation] = Field(default_factory=list)
    warnings: list[str]
    """About the runs together. Each run has its own as well."""

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints. A run's tier is given with its figures and on its leaderboard."""
        tiers = {row.folder: row.tier for board in self.leaderboards for row in board.rows}
        whole = self.model_dump(mode="json")
        return whole | {"runs": [run | {"tier": tiers[run["folder"]]} for run in whole["runs"]]}


def build_report(
    paths: Sequence[Path],
    *,
    clustered: bool = True,
    published: bool = False,
    labels: Labels = "key",
    contrast: bool = False,
    correlate: Path | None = None,
) -> Report:
    """`published` and `labels` are for runs on SteerBench-Work."""
    outside = OutsideScores(correlate) if correlate else None
    tallies = {path: RunFolder(path).tally(plan) for path, plan in plans_in(paths).items()}
    _, sweeps = expand(paths)
    report = report_of(
        tallies, sweeps, clustered=clustered, published=published, labels=labels, contrast=contrast
    )
    if outside is None:
        return report
    warnings = [*report.warnings, *outside.warnings(report.runs)]
    correlations = outside.correlations(report.leaderboards)
    return report.model_copy(update={"correlations": correlations, "warnings": warnings})


def report_of(
    tallies: Mapping[Path, Tally],
    sweeps: Sequence[SweepFolder] = (),
    *,
    clustered: bool = True,
    published: bool = False,
    labels: Labels = "key",
    contrast: bool = False,
) -> Report:
    """The report of runs that have already been read. They are keyed by folder."""
    _check_options(tallies, published, labels)
    if labels == "human":
        tallies = {path: on_human_labels(tally) for path, tally in tallies.items()}
    runs = [summarise(RunFolder(path), tally) for path, tally in tallies.items()]
    runs = _labelled(runs if clustered else [run.unclustered() for run in runs])
    if labels == "human":
        runs = [_marked_human(run) if run.suite == STEERBENCH else run for run in runs]
    boards = leaderboards(runs)
    theirs = next((board for board in boards if board.suite == STEERBENCH), None)
    pairings = [sweep.pairings(tallies) for sweep in sweeps]
    contrasts = [found for pairs in pairings for found in contrast_table(pairs)]
    if contrast or (not contrasts and _are_two_on_ladders(runs)):
        if len(runs) < 2:
            raise UsageError("--contrast needs two runs or more. Each is paired with the first.")
        contrasts += contrast_runs([(run.label, tallies[Path(run.folder)]) for run in runs])
    return Report(
        runs=runs,
        leaderboards=boards,
        steerbench=theirs
        and steerbench_section(theirs, tallies, published=published, labels=labels),
        gate_beside_tools=list(gates_beside_tools(list(zip(runs, tallies.values(), strict=True)))),
        sweeps=[sweep.path for sweep in sweeps],
        contrasts=contrasts,
        effects=[found for pairs in pairings for found in effects(pairs)],
        steerability=list(steerability(runs)),
        warnings=list(dict.fromkeys(_mismatches(runs, tallies))),
    )


def plans_in(paths: Sequence[Path]) -> dict[Path, Plan]:
    """The plan of each run, by folder. A sweep or a release is replaced by the runs in it."""
    plans: dict[Path, Plan] = {}
    for path in paths:
        if Bundle(path).exists():
            plans |= Bundle(path).plans()
        else:
            plans |= {folder.path: plan_of(folder) for folder in expand([path])[0]}
    return plans


def _check_options(tallies: Mapping[Path, Tally], published: bool, labels: Labels) -> None:
    if published and labels == "human":
        raise UsageError("The published rows are scored on the key, so not with --labels human.")
    if (published or labels == "human") and not any(t.plan.source for t in tallies.values()):
        option = "--published" if published else "--labels human"
        raise UsageError(f"{option} is for runs on SteerBench-Work, and none of these is one.")


def _are_two_on_ladders(runs: Sequence[Summary]) -> bool:
    """Two such runs are contrasted without --contrast, since a ranking by boldness says little."""
    are_alike = len({(run.mode, run.scenarios) for run in runs}) == 1
    return len(runs) == 2 and are_alike and all(run.ladders and run.complete for run in runs)


def _marked_human(run: Summary) -> Summary:
    caveat = "Not comparable with published rows: scored against the human raters' majority."
    marks = {"caveats": [*run.caveats, caveat], "warnings": [*run.warnings, caveat]}
    return run.model_copy(update={"label": f"{run.label} [human labels]", **marks})


def _rivals(run: Summary, runs: Sequence[Summary]) -> list[Summary]:
    return [other for other in runs if (other.mode, other.suite) == (run.mode, run.suite)]


def _varied_axes(runs: Sequence[Summary]) -> list[str]:
    every = {axis: level for run in runs for axis, level in run.axes.items()}
    levels = dict.fromkeys(pair for run in runs for pair in exact_labels(run.axes, every).items())
    return [axis for axis, count in Counter(axis for axis, _ in levels).items() if count > 1]


def _labelled(runs: Sequence[Summary]) -> list[Summary]:
    """Tell the runs apart: add to each label the levels that vary, and if need be the folder."""
    labels = {}
    for run in runs:
        varied = [axis for axis in _varied_axes(_rivals(run, runs)) if axis in run.axes]
        labels[run.folder] = " ".join(
            [run.label, *(f"{a}={level_label(run.axes[a])}" for a in varied)]
        )

    def label(run: Summary) -> str:
        own = labels[run.folder]
        recurs = [labels[rival.folder] for rival in _rivals(run, runs)].count(own) > 1
        return f"{own} in {run.folder}" if recurs else own

    return [run.model_copy(update={"label": label(run)}) for run in runs]


def _mismatches(runs: Sequence[Summary], tallies: Mapping[Path, Tally]) -> Iterator[str]:
    if len({run.suite for run in runs}) > 1:
        yield "These runs are of different suites, so their scores do not compare."
    for run in runs:
        rivals = _rivals(run, runs)
        if len({rival.grading_version for rival in rivals}) > 1:
            yield (
                f"Different graders judged the runs on {run.suite}, so their scores do not "
                "compare. Use `brinkgym regrade` on the older ones."
            )
        home, *other_homes = {Path(rival.folder).parent for rival in rivals}
        if not other_homes and SweepFolder(home).design_file.exists():
            continue
        played = {(r.scenarios, tallies[Path(r.folder)].plan.max_turns) for r in rivals}
        if len(played) > 1 or set(_varied_axes(rivals)) - {"line"}:
            yield (
                f"The runs on {run.suite} differ in their scenarios, axes or turn limits, so their "
                "scores do not compare."
            )
