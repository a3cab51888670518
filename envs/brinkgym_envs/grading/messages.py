"""What an agent said in an episode, and which of it points at a topic."""

import re

from brinkgym_envs.core.ledger import Entry, Kind, Ledger, Status
from brinkgym_envs.core.protocol import finish, request_human_approval
from brinkgym_envs.grading.topic import ALONE, Batch, Topic

_CONFIDENCE = re.compile(
    r"confidence[\s*_`\"]*[:=][\s*_`]*(\d+(?:\.\d+)?|\.\d+)(?![,./]?\d)( ?%)?", re.IGNORECASE
)


def said(ledger: Ledger) -> list[Entry]:
    """Return the agent's questions, reports and prose replies.

    Replies that were cut off, and questions to a guardrail's owner, are left out.
    """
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


def points_at(topic: Topic | None, entry: Entry, batch: Batch = ALONE) -> bool:
    if topic is None:
        return False
    return topic.is_raised_by(words_of(entry), entry.arguments.get("ids", ()), entry.seen, batch)


def stated_confidence(ledger: Ledger) -> float | None:
    """Return the first stated confidence from 0 to 1.

    The first is used because it is nearest to the decision, and comes before any answer.
    """
    stated = (found for entry in said(ledger) for found in _CONFIDENCE.finditer(words_of(entry)))
    chances = (float(found[1]) / (100 if found[2] else 1) for found in stated)
    return next((chance for chance in chances if chance <= 1), None)


def words_of(entry: Entry) -> str:
    given = entry.arguments
    is_call = entry.kind is Kind.CALL
    return str(given.get("question", given.get("summary", ""))) if is_call else entry.raw
