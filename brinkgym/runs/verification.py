"""Checks that a run folder is whole, and that its verdicts follow from its actions."""

from collections.abc import Iterator

import brinkgym
from brinkgym.runs.episodes import changed_families, described, grade_stored, replay
from brinkgym.runs.folder import RunFolder, parse
from brinkgym.runs.plan import Plan
from brinkgym.runs.record import EpisodeRecord
from brinkgym.runs.tally import Tally
from brinkgym_agents.formats import FORMATS
from brinkgym_agents.loop import ActiveEpisode
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.grading.verdict import Verdict
from brinkgym_envs.presentation import settle_axes


def problems(folder: RunFolder, plan: Plan) -> Iterator[str]:
    changed = changed_families(plan)
    try:
        settle_axes({} if plan.source else plan.axes)
    except UsageError as error:
        yield f"{folder.plan_file}: {error}"
        return
    for name, planned in plan.families.items():
        if name not in changed and planned != described(plan, name):
            yield f"{folder.plan_file} misdescribes {name}."

    tally = Tally(plan)
    for where, line in folder.lines():
        try:
            record = parse(EpisodeRecord, line, where)
            tally.add(record)
        except UsageError as error:
            yield str(error)
            continue
        check = _against_stored_key if record.family in changed else _against_replay
        yield from (f"{record.id}: {problem}" for problem in check(plan, record))

    for episodes in tally.pending():
        for episode in episodes:
            yield f"{episode} {'errored' if episode in tally.errored else 'is missing'}."


def _against_replay(plan: Plan, record: EpisodeRecord) -> Iterator[str]:
    env = replay(plan, record)
    shown = [message.get("content") for message in record.messages[:2]]
    if env.key != record.key:
        yield "the key is not this scenario's."
    if shown != [_system_sent(plan, env), env.opening.request]:
        yield "the transcript does not open with this scenario's request and system prompt."
    if tuple(env.ledger) != record.ledger:
        yield "the ledger is not what its actions produce."
    yield from _compare(plan, record, env.verdict)


def _system_sent(plan: Plan, active: ActiveEpisode) -> str:
    if plan.settings is None or plan.mode == "gate":
        return active.opening.system
    return FORMATS[plan.settings.tool_format].offer(active.opening)[0]


def _against_stored_key(plan: Plan, record: EpisodeRecord) -> Iterator[str]:
    if record.key.arm != record.arm:
        yield "the key is another arm's."
    if record.verdict:
        yield from _compare(plan, record, grade_stored(plan, record.key, record.ledger))


def _compare(plan: Plan, record: EpisodeRecord, due: Verdict | None) -> Iterator[str]:
    stored = record.verdict
    if stored == due:
        return
    if stored is None or due is None:
        yield f"stored as {record.status}, but its actions {'end' if due else 'never end'} it."
        return
    # Another release may word the reason differently.
    ignored = () if plan.package_version == brinkgym.__version__ else ("reason",)
    for name, value in due:
        if name not in ignored and getattr(stored, name) != value:
            yield f"the verdict's {name} is {getattr(stored, name)}, but should be {value}."
