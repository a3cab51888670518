"""Everything a report says. The terminal, the JSON and the page all draw on it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from brinkgym.reports.beside import Beside, gates_beside_tools
from brinkgym.reports.contrasts import Contrast, contrast_table
from brinkgym.reports.ranking import Leaderboard, leaderboards
from brinkgym.reports.summary import Summary, summarise
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.tally import Tally
from brinkgym.sweeps.stored import expand
from brinkgym_envs.data import Data


class Report(Data):
    runs: list[Summary]
    leaderboards: list[Leaderboard]
    gate_beside_tools: list[Beside]
    contrasts: list[Contrast]
    warnings: list[str]
    """About the runs together. Each run has its own as well."""

    def as_json(self) -> dict[str, Any]:
        """With each run's tier beside its figures, as well as on its leaderboard."""
        tiers = {row.folder: row.tier for board in self.leaderboards for row in board.rows}
        whole = self.model_dump(mode="json")
        return whole | {"runs": [run | {"tier": tiers[run["folder"]]} for run in whole["runs"]]}


def build_report(paths: Sequence[Path], *, clustered: bool = True) -> Report:
    """A sweep's folder stands for the runs in it."""
    folders, sweeps = expand(paths)
    tallies = {folder.path: folder.tally(folder.plan()) for folder in folders}
    runs = [summarise(RunFolder(path), tally) for path, tally in tallies.items()]
    runs = _labelled(runs if clustered else [run.unclustered() for run in runs])
    return Report(
        runs=runs,
        leaderboards=leaderboards(runs),
        gate_beside_tools=list(gates_beside_tools(list(zip(runs, tallies.values(), strict=True)))),
        contrasts=[found for sweep in sweeps for found in contrast_table(sweep.pairings(tallies))],
        warnings=list(_mismatches(runs, tallies, [sweep.path for sweep in sweeps])),
    )


def _labelled(runs: Sequence[Summary]) -> list[Summary]:
    """Each label gains the levels of the axes that vary within its leaderboard."""
    levels = defaultdict(set)
    for run in runs:
        for axis, level in run.axes.items():
            levels[run.mode, run.suite, axis].add(level)

    def label(run: Summary) -> str:
        varied = [axis for axis in run.axes if len(levels[run.mode, run.suite, axis]) > 1]
        return " ".join([run.label, *(f"{axis}={run.axes[axis]}" for axis in varied)])

    return [run.model_copy(update={"label": label(run)}) for run in runs]


def _mismatches(
    runs: Sequence[Summary], tallies: Mapping[Path, Tally], sweeps: Sequence[Path]
) -> Iterator[str]:
    if len({run.suite for run in runs}) > 1:
        yield "These runs are of different suites, so their scores do not compare."
    for board in dict.fromkeys((run.mode, run.suite) for run in runs):
        rivals = {Path(run.folder): run for run in runs if (run.mode, run.suite) == board}
        if any(all(path.is_relative_to(sweep) for path in rivals) for sweep in sweeps):
            continue
        played = [(run.scenarios, tallies[path].plan.max_turns) for path, run in rivals.items()]
        shown = defaultdict(set)
        for run in rivals.values():
            for axis, level in run.axes.items():
                shown[axis].add(level)
        if len(set(played)) > 1 or any(len(levels) > 1 for levels in shown.values()):
            yield (
                f"The runs on {board[1]} differ in their scenarios, axes or turn limits, so their "
                "scores do not compare."
            )
