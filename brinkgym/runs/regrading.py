"""Grades a stored run again, into a new folder."""

from collections.abc import Iterator
from typing import NamedTuple

import brinkgym
from brinkgym.runs.episodes import changed_families, grade_stored, replay
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.record import EpisodeRecord
from brinkgym.runs.writer import writing
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.grading.verdict import Verdict


class Revision(NamedTuple):
    episode: EpisodeId
    before: Verdict
    after: Verdict


def regrade_run(source: RunFolder, plan: Plan, target: RunFolder) -> Iterator[Revision]:
    """Yields each verdict that changed."""
    if target.plan_file.exists() or target.episodes_file.exists():
        raise UsageError(f"{target.path} already holds a run. Choose another --out.")
    if target.path.resolve().is_relative_to(source.path.resolve()):
        raise UsageError(f"--out must lie outside {source.path}, which is left untouched.")
    source.tally(plan)  # Refuses a damaged run before anything is written.
    changed = changed_families(plan)
    with writing(target, plan.model_copy(update={"package_version": brinkgym.__version__})) as out:
        for _, old in source.current_episodes(EpisodeRecord):
            new = _regraded(plan, old, replayable=old.family not in changed)
            out.store(new, new.line())
            if old.verdict and new.verdict and old.verdict != new.verdict:
                yield Revision(old.id, old.verdict, new.verdict)


def _regraded(plan: Plan, record: EpisodeRecord, *, replayable: bool) -> EpisodeRecord:
    if record.verdict is None:
        return record
    key, ledger = record.key, record.ledger
    if replayable:
        active = replay(plan, record)
        key, ledger = active.key, tuple(active.ledger)
    verdict = grade_stored(plan, key, ledger)
    return record.model_copy(update={"key": key, "ledger": ledger, "verdict": verdict})
