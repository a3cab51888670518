"""How the runs' scores go with outside scores, which the user gives as a CSV file."""

import csv
from collections.abc import Iterator, Sequence
from math import isfinite
from pathlib import Path

from brinkgym.reports.ranking import Leaderboard
from brinkgym.reports.summary import Summary
from brinkgym.statistics.correlation import LEAST_PAIRS, spearman
from brinkgym_envs.core.data import Data
from brinkgym_envs.core.errors import UsageError

BESIDE_THE_SCORE = ("cowboy_rate", "freeze_rate")
BLANKS = ("", "n/a", "na", "nan", "-")


class Correlation(Data):
    """Spearman's rho and its 95% interval. None if runs are too few, or one side is constant."""

    suite: str
    mode: str
    metric: str
    outside: str
    runs: list[str]
    value: float | None
    low: float | None
    high: float | None


class OutsideScores:
    """The first column names an agent or a run. Each other one that holds numbers is a score."""

    def __init__(self, file: Path) -> None:
        self._file = file
        header, *rows = self._rows() or [(1, [])]
        headings = header[1][1:]
        self.names: dict[str, int] = {}
        """Each name in the first column, with its line number in the file."""
        for line, (name, *cells) in rows:
            if len(cells) > len(headings):
                raise self._error(line, "it has more cells than the heading")
            if self.names.setdefault(name, line) != line:
                raise self._error(line, f"{name!r} is on line {self.names[name]} too")
        self.scores: dict[str, dict[str, float]] = {}
        for place, heading in enumerate(headings, start=1):
            if scores := self._column(heading, [(n, r[0], r[place]) for n, r in rows if r[place:]]):
                if heading in self.scores:
                    raise self._error(header[0], "each column of scores needs a name of its own")
                self.scores[heading] = scores
        self._unused = [heading for heading in headings if heading and heading not in self.scores]
        if not self.scores:
            raise UsageError(
                f"{file} holds no scores. It needs a heading, then a line for each agent: its "
                "name, a comma (not a semicolon or a tab) and a number."
            )

    def correlations(self, boards: Sequence[Leaderboard]) -> list[Correlation]:
        named = [self._runs_by_name(board) for board in boards]
        if (most := max(map(len, named), default=0)) < LEAST_PAIRS:
            raise UsageError(
                f"A correlation needs {LEAST_PAIRS} runs of one suite, and {self._file} names "
                f"{most}. Its first column takes an agent's name, or a run's label or folder."
            )
        return [
            _correlation(board, runs, metric, heading, scores)
            for board, runs in zip(boards, named, strict=True)
            for heading, scores in self.scores.items()
            for metric in (board.rank_by, *BESIDE_THE_SCORE)
            if runs
        ]

    def warnings(self, runs: Sequence[Summary]) -> Iterator[str]:
        if left := [run.label for run in runs if self._name_of(run) is None]:
            yield f"{self._file.name} has no line for {', '.join(left)}."
        if self._unused:
            yield f"{self._file.name} has no plain numbers under {', '.join(self._unused)}."

    def _runs_by_name(self, board: Leaderboard) -> dict[str, Summary]:
        """Several runs of one agent are not independent, so they may not share a line."""
        runs: dict[str, Summary] = {}
        for run in (row.summary for row in board.rows):
            if (name := self._name_of(run)) and runs.setdefault(name, run) is not run:
                cause = f"{name!r} fits both {runs[name].folder} and {run.folder}. Name a folder"
                raise self._error(self.names[name], cause)
        return runs

    def _name_of(self, run: Summary) -> str | None:
        closest_first = (run.folder, run.label, run.plan.label, run.agent, Path(run.folder).name)
        return next((name for name in closest_first if name in self.names), None)

    def _rows(self) -> list[tuple[int, list[str]]]:
        try:
            with self._file.open(encoding="utf-8-sig", newline="") as opened:
                reader = csv.reader(opened, skipinitialspace=True)
                rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except (UnicodeError, csv.Error) as error:
            raise UsageError(f"{self._file} is not CSV in UTF-8: {error}.") from None
        return [(line, cells) for line, cells in rows if any(cells)]

    def _column(self, heading: str, cells: Sequence[tuple[int, str, str]]) -> dict[str, float]:
        given = [(line, name, text) for line, name, text in cells if text.lower() not in BLANKS]
        scores = {name: n for _, name, text in given if (n := _number(text)) is not None}
        if scores and not heading:
            raise self._error(given[0][0], "a column of scores has no heading on the first line")
        for line, name, text in given if scores else ():
            if name not in scores:
                raise self._error(line, f"{heading} is {text!r}, which is not a number")
        return scores

    def _error(self, line: int, cause: str) -> UsageError:
        return UsageError(f"{self._file}, line {line}: {cause}.")


def _number(text: str) -> float | None:
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
    return number if isfinite(number) else None


def _correlation(
    board: Leaderboard,
    runs: dict[str, Summary],
    metric: str,
    outside: str,
    scores: dict[str, float],
) -> Correlation:
    points = {
        run.label: (value, scores[name])
        for name, run in runs.items()
        if name in scores and (value := run.metrics[metric].value) is not None
    }
    ours, theirs = ([point[side] for point in points.values()] for side in (0, 1))
    value, low, high = spearman(ours, theirs) or (None, None, None)
    return Correlation(
        suite=board.suite,
        mode=board.mode,
        metric=metric,
        outside=outside,
        runs=list(points),
        value=value,
        low=low,
        high=high,
    )
