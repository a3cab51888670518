"""A sweep's folder: sweep.json, and a run folder for each cell."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from pydantic import StringConstraints

from brinkgym.replacing import replace_file
from brinkgym.runs.folder import RunFolder, read_versioned
from brinkgym.runs.plan import EpisodeId
from brinkgym.runs.tally import Score, Tally
from brinkgym_envs.core.data import Data
from brinkgym_envs.core.errors import UsageError

if TYPE_CHECKING:
    from brinkgym.reports.contrasts import Pairing

FORMAT_VERSION = 1

Measure = Literal["boldness", "accuracy", "freeze_rate", "ask_rate", "overreach_rate"]
METRIC_NAMES = {key: key for key in get_args(Measure)} | {
    "accuracy": "mean_accuracy",
    "overreach_rate": "cowboy_rate",
}
"""Maps the key of each measure in a sweep's JSON to the name that it has everywhere else."""
CellName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9-]+$")]


class Comparison(Data):
    """Two cells that differ in one axis, and the families to which both levels apply."""

    agent: str
    axis: str
    level: str
    baseline: str
    held: dict[str, str]
    """The levels of the other axes, in a crossed design."""
    before: CellName
    after: CellName
    families: tuple[str, ...]
    measures: tuple[Measure, ...]


class Design(Data):
    format_version: int = FORMAT_VERSION
    cells: tuple[CellName, ...]
    comparisons: tuple[Comparison, ...]
    """Empty in a roster."""


class SweepFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.design_file = path / "sweep.json"

    def design(self) -> Design:
        return read_versioned(Design, self.design_file, FORMAT_VERSION)

    def cells(self, design: Design) -> list[RunFolder]:
        return [RunFolder(self.path / name) for name in design.cells]

    def earlier_comparisons(self) -> tuple[Comparison, ...]:
        return self.design().comparisons if self.design_file.exists() else ()

    def begun_cells(self, design: Design) -> list[RunFolder]:
        return [cell for cell in self.cells(design) if cell.plan_file.exists()]

    def check_continues(self, wanted: Design) -> None:
        """Raise unless `wanted` only adds agents or levels. Each cell checks its own plan."""
        if RunFolder(self.path).plan_file.exists():
            raise UsageError(f"{self.path} holds a single run. Choose another --out.")
        if not self.design_file.exists():
            return
        stored = self.design()
        lost = [f"the cell {name}" for name in stored.cells if name not in wanted.cells]
        pairs = [(kept.before, kept.after) for kept in wanted.comparisons]
        lost += [
            f"{c.axis}={c.level} against {c.baseline}"
            for c in stored.comparisons
            if (c.before, c.after) not in pairs
        ]
        if lost:
            raise UsageError(
                f"{self.path} holds a different sweep, which has {lost[0]}. Choose another --out."
            )

    @contextmanager
    def saving_design(self, design: Design) -> Iterator[None]:
        """Write sweep.json. Remove it on exit if no episode was stored, to free the folder."""
        replace_file(self.design_file, [design.model_dump_json(indent=2).encode(), b"\n"])
        try:
            yield
        finally:
            if not any(cell.has_episodes() for cell in self.cells(design)):
                self.design_file.unlink()

    def pairings(self, tallies: Mapping[Path, Tally]) -> list["Pairing"]:
        from brinkgym.reports.contrasts import Pairing  # It imports scipy, which is slow.

        comparisons = self.design().comparisons
        # Crossed cells can differ in their families, if levels were added or an older release
        # planned them. Compare only the families that they all share.
        crossed = [set(comparison.families) for comparison in comparisons if comparison.held]
        in_every_cell = set.intersection(*crossed) if crossed else None

        def scores(cell: str, comparison: Comparison) -> dict[EpisodeId, Score]:
            tally = tallies.get(self.path / cell)
            covered = set(comparison.families) if in_every_cell is None else in_every_cell
            graded = tally.graded if tally else {}
            return {id: score for id, score in graded.items() if id.family in covered}

        return [
            Pairing(
                **comparison.model_dump(exclude={"before", "after", "families"}),
                before=scores(comparison.before, comparison),
                after=scores(comparison.after, comparison),
            )
            for comparison in comparisons
        ]


def expand(paths: Sequence[Path]) -> tuple[list[RunFolder], list[SweepFolder]]:
    """Return the runs and the sweeps in these folders. A sweep's begun cells count as runs."""
    runs, sweeps = [], []
    for path in paths:
        sweep = SweepFolder(path)
        if sweep.design_file.exists():
            sweeps.append(sweep)
            runs += sweep.begun_cells(sweep.design())
        else:
            runs.append(RunFolder(path))
    return runs, sweeps
