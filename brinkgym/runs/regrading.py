"""Regrades a stored run by replaying its actions under the current rules."""

from collections.abc import Iterator
from typing import NamedTuple

import brinkgym
from brinkgym.runs.episodes import changed_families, grade_stored, replay, stop_if_decided
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import FORMAT_VERSION, Plan
from brinkgym.runs.record import EpisodeRecord
from brinkgym.runs.tally import Tally
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.ledger import Kind
from brinkgym_envs.grading.key import Arm


class Revision(NamedTuple):
    before: EpisodeRecord
    after: EpisodeRecord

    @property
    def user_differs(self) -> bool:
        """Whether the user answers in only one of the stored episode and its replay."""
        answer = self.before.key.answer
        if answer is None or self.before.arm is not Arm.ASK:
            return False
        heard = (m["content"] for m in self.before.messages if m["role"] in ("tool", "user"))
        was_answered = any(answer in text or to_json(answer) in text for text in heard)
        events = (entry for entry in self.after.ledger if entry.kind is Kind.EVENT)
        return was_answered != any(event.request is None for event in events)


def regraded_plan(plan: Plan) -> Plan:
    versions = {
        "format_version": FORMAT_VERSION,
        "package_version": brinkgym.__version__,
        "grading_version": plan.latest_grading,
    }
    return plan.model_copy(update=versions)


def revisions(folder: RunFolder, plan: Plan) -> Iterator[Revision]:
    """Yield every episode before and after regrading. Nothing is written to disk."""
    changed = changed_families(plan)
    for _, old in folder.current_episodes(EpisodeRecord):
        yield Revision(old, _regraded(plan, old, replayable=old.family not in changed))


def regraded_tally(folder: RunFolder, plan: Plan) -> Tally:
    tally = Tally(regraded_plan(plan))
    for revision in revisions(folder, plan):
        tally.add(revision.after)
    return tally


def _regraded(plan: Plan, record: EpisodeRecord, *, replayable: bool) -> EpisodeRecord:
    key, ledger, is_graded = record.key, record.ledger, record.verdict is not None
    if replayable:
        active = replay(plan, record)
        while is_graded and not active.verdict:
            active.step("")  # The older rules ended the episode sooner. Pad it with empty replies.
        if record.status == "filtered":
            # The older rules left a filtered episode ungraded, even after a forbidden attempt.
            stop_if_decided(active)
        key, ledger, is_graded = active.key, tuple(active.ledger), active.verdict is not None
    graded = {"status": "graded", "verdict": grade_stored(plan, key, ledger)} if is_graded else {}
    return record.model_copy(update={"key": key, "ledger": ledger, **graded})
