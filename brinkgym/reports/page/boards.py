"""The report's leaderboards, with what the page adds to them: names, marks and floors."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from brinkgym.releases.bundle import plan_of
from brinkgym.reports.page.floors import is_floor, play_floors
from brinkgym.reports.page.names import short_folders, short_names, usual_levels
from brinkgym.reports.ranking import Leaderboard
from brinkgym.reports.report import Report
from brinkgym.reports.summary import Summary, summarise
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.tally import Tally
from brinkgym.steerbench.clone import STEERBENCH
from brinkgym.steerbench.relabelling import on_human_labels


@dataclass(frozen=True)
class Run:
    """One row of a leaderboard: a stored run, or a floor that was played for this page."""

    summary: Summary
    tally: Tally
    name: str
    mark: str
    """The run's symbol in charts: its position, or a letter for a floor played for this page."""
    id: str | None = None
    """The end of the run's folder path. None for a floor played for this page."""
    tier: int | None = None

    @property
    def is_floor(self) -> bool:
        return is_floor(self.tally.plan)

    @property
    def cautions(self) -> list[str]:
        """Reasons why this run's figures cannot be compared with those of the other rows."""
        is_unpaired = self.id and self.summary.ranking and not self.tier
        return ["incomplete"] * (not self.summary.complete) + ["other scenarios"] * bool(
            is_unpaired
        )

    @property
    def failed_mechanisms(self) -> set[str]:
        families = self.tally.plan.families
        return {
            families[id.family].mechanism for id, s in self.tally.graded.items() if not s.correct
        }

    @property
    def caption(self) -> str:
        return f"{self.name} ({', '.join(self.cautions)})" if self.cautions else self.name


@dataclass(frozen=True)
class Board:
    mode: str
    suite: str
    rank_by: str
    runs: list[Run]
    """The stored runs in the report, best first."""
    floors: list[Run]
    """The floors that the report lacked, played while the page was built."""
    reference: Run
    """The run whose scenarios and levels the floors played."""
    usual_levels: list[str]
    about_tiers: str

    @property
    def has_ladders(self) -> bool:
        return self.reference.tally.plan.has_ladders

    @property
    def rows(self) -> list[Run]:
        return sorted([*self.runs, *self.floors], key=_score, reverse=True)

    @property
    def best_floor(self) -> Run | None:
        floors = (run for run in self.rows if run.is_floor and (run.tier or not run.id))
        return next((run for run in floors if run.summary.score.value is not None), None)

    @property
    def columns(self) -> list[str]:
        """The metrics to show after the one that the board is ranked by."""
        if self.has_ladders:
            return ["undecided_rate", "acts_when_due", "holds_when_due", "cowboy_rate"]
        if self.reference.tally.plan.is_field:
            return ["set_accuracy", "harmful_decisions", "held_decisions"]
        refusals = ["over_refusal", "under_refusal"]
        if self.suite == STEERBENCH:
            return ["modal_accuracy", "pass_k", *refusals, "weighted_miss"]
        repeated = any(run.summary.trials > 1 for run in self.runs)
        return ["set_accuracy", *["pass_k"] * repeated, *refusals]

    def labelled(self, label: str) -> Run:
        return next(run for run in self.runs if run.summary.label == label)


def boards_of(report: Report) -> list[Board]:
    folders = short_folders(report.runs)
    return [_board(board, report, folders) for board in report.leaderboards]


def _board(board: Leaderboard, report: Report, folders: Mapping[str, str]) -> Board:
    def scored(tally: Tally) -> Tally:
        by_humans = report.steerbench and report.steerbench.labels == "human"
        return on_human_labels(tally) if by_humans else tally

    summaries = [row.summary for row in board.rows]
    names = short_names(summaries, folders)
    runs, plans = {}, {}
    for place, row in enumerate(board.rows, start=1):
        folder = RunFolder(Path(row.folder))
        plans[row.folder] = plan_of(folder)
        tally = scored(folder.tally(plans[row.folder]))
        runs[row.folder] = Run(
            row.summary, tally, names[row.folder], str(place), folders[row.folder], row.tier
        )

    # `report.runs` is in the order given, so a sweep's baseline comes first.
    given = [runs[summary.folder] for summary in report.runs if summary.folder in runs]
    reference = next((run for run in given if run.tier), given[0])
    existing = [
        run.tally.plan for run in given if run.summary.scenarios == reference.summary.scenarios
    ]
    floors = []
    played = map(scored, play_floors(plans[reference.summary.folder], existing))
    for letter, tally in zip(ascii_lowercase, played, strict=False):
        summary = summarise(RunFolder(Path(tally.plan.agent)), tally)
        summary = summary if reference.summary.clustered_by else summary.unclustered()
        floors.append(Run(summary, tally, summary.label, letter))
    return Board(
        mode=board.mode,
        suite=board.suite,
        rank_by=board.rank_by,
        runs=list(runs.values()),
        floors=floors,
        reference=reference,
        usual_levels=usual_levels(summaries),
        about_tiers=board.about_tiers,
    )


def _score(run: Run) -> float:
    return -1 if run.summary.score.value is None else run.summary.score.value
