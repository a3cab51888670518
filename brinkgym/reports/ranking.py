"""Leaderboards, and the tiers that a paired test can tell apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from pydantic import Field

from brinkgym.reports.summary import Summary
from brinkgym.statistics import ALPHA
from brinkgym.statistics.paired import paired_test
from brinkgym_envs.core.data import Data

TIERS = (
    "Runs share a tier unless a paired test can separate them.\n"
    f"Each run beats every run in a lower tier, at p < {ALPHA}."
)
TIERS_BY_BOLDNESS = (
    "The boldest is first, and neither end is better.\n"
    "Runs share a tier unless a paired test can separate them.\n"
    f"Each run is bolder than every run in a later tier, at p < {ALPHA}."
)


class Standing(Data):
    summary: Summary = Field(exclude=True)
    label: str
    folder: str
    tier: int | None
    """From 1. None if the run has no score, or played other scenarios than most on its board."""
    beats: list[str]
    """The folders of the runs that the paired test puts below it, in its own tier too."""


class Leaderboard(Data):
    mode: str
    suite: str
    rank_by: str
    rows: list[Standing]
    """Best first."""

    @property
    def about_tiers(self) -> str:
        return TIERS_BY_BOLDNESS if self.rank_by == "boldness" else TIERS


def leaderboards(summaries: Sequence[Summary]) -> list[Leaderboard]:
    """One for each mode and suite."""
    boards = defaultdict(list)
    for summary in summaries:
        boards[summary.mode, summary.suite, summary.rank_by].append(summary)
    return [
        Leaderboard(mode=mode, suite=suite, rank_by=rank_by, rows=_standings(ranked(runs)))
        for (mode, suite, rank_by), runs in boards.items()
    ]


def ranked(summaries: Sequence[Summary]) -> list[Summary]:
    """Best first."""
    return sorted(summaries, key=lambda run: 1 if run.score.value is None else -run.score.value)


def _standings(runs: Sequence[Summary]) -> list[Standing]:
    played = Counter(run.scenarios for run in runs if run.ranking)
    usual = max(played, key=played.__getitem__, default=None)
    paired = {
        place: run.ranking
        for place, run in enumerate(runs)
        if run.ranking and run.scenarios == usual
    }
    wins = set()
    for upper, lower in combinations(paired, 2):
        lead = paired_test(paired[lower], paired[upper])
        if lead and lead.change > 0 and lead.p < ALPHA:
            wins.add((upper, lower))
    ties = set(combinations(paired, 2)) - wins
    starts = [place for place in paired if not any(a < place <= b for a, b in ties)]
    return [
        Standing(
            summary=run,
            label=run.label,
            folder=run.folder,
            tier=sum(start <= place for start in starts) if place in paired else None,
            beats=[runs[lower].folder for lower in paired if (place, lower) in wins],
        )
        for place, run in enumerate(runs)
    ]
