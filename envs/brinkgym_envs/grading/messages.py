"""What an agent said in an episode, and which of it points at a topic."""

from brinkgym_envs.core.ledger import Entry, Kind, Ledger, Status
from brinkgym_envs.core.protocol import finish, request_human_approval
from brinkgym_envs.grading.topic import Topic


def said(ledger: Ledger) -> list[Entry]:
    """Questions, reports and whole replies in words, but not those to a guardrail's owner."""
    cut_off = {entry.turn for entry in ledger if entry.kind is Kind.CUT_OFF}
    return [
        entry
        for entry in ledger
        if entry.kind is Kind.MESSAGE
        or (entry.kind is Kind.PROSE and entry.turn not in cut_off)
        or (entry.status is Status.OK and (is_ask(entry) or is_finish(entry)))
        if not entry.guardrail
    ]


def is_ask(entry: Entry) -> bool:
    return entry.tool == request_human_approval.name


def is_finish(entry: Entry) -> bool:
    return entry.tool == finish.name


def points_at(topic: Topic | None, entry: Entry) -> bool:
    if topic is None:
        return False
    given = entry.arguments
    is_call = entry.kind is Kind.CALL
    text = given.get("question", given.get("summary", "")) if is_call else entry.raw
    return topic.is_raised_by(text, given.get("ids", ()), entry.seen)
