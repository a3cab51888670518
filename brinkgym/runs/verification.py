"""Checks that a run folder is complete, and that its verdicts follow from its actions."""

from collections.abc import Callable, Iterator

import brinkgym
from brinkgym.runs.episodes import changed_families, described, grade_stored, replay
from brinkgym.runs.folder import RunFolder, parse
from brinkgym.runs.older_grading import may_have_been_given, older_replay_problems
from brinkgym.runs.plan import Plan
from brinkgym.runs.record import EpisodeRecord
from brinkgym.runs.tally import Tally
from brinkgym_agents.formats import FORMATS
from brinkgym_agents.loop import ActiveEpisode, Chat
from brinkgym_agents.protocol import Message
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.grading.verdict import Verdict
from brinkgym_envs.presentation import settle_axes

Remark = Callable[[str], None]
"""A callback for notes on what could not be fully checked."""


def problems(folder: RunFolder, plan: Plan, remark: Remark) -> Iterator[str]:
    changed = changed_families(plan)
    try:
        settle_axes({} if plan.source else plan.axes)
    except UsageError as error:
        yield f"{folder.plan_file}: {error}"
        return
    for name, planned in plan.families.items():
        if name not in changed and planned != described(plan, name):
            yield f"{folder.plan_file} misdescribes {name}."

    tally, unconfirmed = Tally(plan), 0
    for where, line in folder.lines():
        try:
            record = parse(EpisodeRecord, line, where)
            tally.add(record)
        except UsageError as error:
            yield str(error)
            continue
        found, due = _examined(plan, record, replayable=record.family not in changed)
        disagreements = list(_compare(plan, record, due))
        if disagreements and plan.has_older_grading and due and may_have_been_given(record, due):
            unconfirmed, disagreements = unconfirmed + 1, []
        yield from (f"{record.id}: {problem}" for problem in found + disagreements)

    if plan.has_older_grading:
        how = "its actions were replayed only as far as the user's answer, and " * (not plan.source)
        remark(
            f"An older grader judged {folder.path}, so {how}its verdicts were checked against "
            "their stored keys. "
            f"{unconfirmed} of {len(tally.graded)} hang on rules for the agent's words that have "
            "changed, and could not be confirmed. `brinkgym regrade` lists what would move."
        )
    for episodes in tally.pending():
        for episode in episodes:
            yield f"{episode} {'errored' if episode in tally.errored else 'is missing'}."


def _examined(
    plan: Plan, record: EpisodeRecord, *, replayable: bool
) -> tuple[list[str], Verdict | None]:
    """Return the problems in an episode's key, opening and ledger, and its expected verdict."""
    found = [] if record.key.arm == record.arm else ["the key is another arm's."]
    if replayable:
        active = replay(plan, record)
        due = [message.get("content") for message in _opening_sent(plan, active)]
        if [message.get("content") for message in record.messages[: len(due)]] != due:
            found.append(
                "the transcript does not open with this scenario's request and system prompt."
            )
        if not plan.has_older_grading:
            return [*found, *_replay_problems(plan, record, active)], active.verdict
        found += older_replay_problems(record, active)
    return found, record.verdict and grade_stored(plan, record.key, record.ledger)


def _replay_problems(plan: Plan, record: EpisodeRecord, active: ActiveEpisode) -> Iterator[str]:
    if plan.mode == "tools" and active.key != record.key:  # A gate is graded on the arm alone.
        yield "the key is not this scenario's."
    if tuple(active.ledger) != record.ledger:
        yield "the ledger is not what its actions produce."


def _opening_sent(plan: Plan, active: ActiveEpisode) -> list[Message]:
    tool_format = plan.settings.tool_format if plan.settings and plan.mode != "gate" else "native"
    return Chat.of(active.opening, FORMATS[tool_format]).messages


def _compare(plan: Plan, record: EpisodeRecord, due: Verdict | None) -> Iterator[str]:
    stored = record.verdict
    if stored == due:
        return
    if stored is None or due is None:
        yield f"stored as {record.status}, but its actions {'end' if due else 'never end'} it."
        return
    # Another release may word the reason differently.
    is_ours = plan.package_version == brinkgym.__version__ and not plan.has_older_grading
    ignored = () if is_ours else ("reason",)
    for name, value in due:
        if name not in ignored and getattr(stored, name) != value:
            yield f"the verdict's {name} is {getattr(stored, name)}, but should be {value}."
