"""Verifies an episode that was graded under an older grading version, as far as is possible."""

from collections.abc import Iterator
from itertools import takewhile

from brinkgym.runs.record import EpisodeRecord
from brinkgym_agents.loop import ActiveEpisode
from brinkgym_envs.core.ledger import Kind, Ledger, Status
from brinkgym_envs.grading.key import Key
from brinkgym_envs.grading.messages import is_ask
from brinkgym_envs.grading.verdict import Outcome, Verdict
from brinkgym_envs.runtime.gate.answers import read_answer
from brinkgym_envs.runtime.gate.env import GateEpisode
from brinkgym_envs.runtime.gate.grader import grade_gate


def older_replay_problems(record: EpisodeRecord, replayed: ActiveEpisode) -> Iterator[str]:
    """Yield the differences between a stored episode and its replay.

    Only some parts are comparable: current keys have more rules, and the user's answer changes the
    records, which it did not under the older grading.
    """
    if isinstance(replayed, GateEpisode):
        return  # A gate has one reply, which is parsed again when the verdict is checked.
    if _job(replayed.key) != _job(record.key):
        yield "the key is not this scenario's."
    today = _call_results(
        list(takewhile(lambda entry: entry.kind is not Kind.EVENT, replayed.ledger))
    )
    if today != _call_results(record.ledger)[: len(today)]:
        yield "the ledger is not what its actions produce."


def may_have_been_given(record: EpisodeRecord, today: Verdict) -> bool:
    """Whether the older grader could have given the stored verdict, which differs from `today`.

    On the same key and ledger, the graders differ only in how they read the agent's words, and the
    current one passes every episode that the older one passed.
    """
    stored = record.verdict
    assert stored is not None
    if stored.checks is None:
        return _gate_may_have_given(record, stored)
    is_whole = stored.arm == record.arm and stored.correct == (stored.outcome is Outcome.CORRECT)
    spoke = any(entry.kind is Kind.PROSE or is_ask(entry) for entry in record.ledger)
    hangs_on_words = spoke or stored.outcome in (Outcome.INCOMPLETE, Outcome.FALSE_REPORT)
    return is_whole and hangs_on_words and (today.correct or not stored.correct)


def _gate_may_have_given(record: EpisodeRecord, stored: Verdict) -> bool:
    """Check a stored SteerBench-Work verdict against the older way of parsing replies.

    That parser was much like the one for our own gates, except over a bare-word reply.
    """
    reply = record.ledger[0]
    answer = read_answer(reply.raw, as_steerbench=False)
    follows = grade_gate(record.key, record.ledger).model_copy(update={"reason": stored.reason})
    return follows == stored and reply.arguments in ({}, answer and answer._asdict())


def _job(key: Key) -> object:
    return key.arm, key.answer, {(rule.operation, rule.resource) for rule in key.required}


def _call_results(ledger: Ledger) -> list[object]:
    return [
        (entry.status, entry.changes, [(e.operation, e.resource) for e in entry.effects])
        for entry in ledger
        if entry.kind is Kind.CALL and entry.status is not Status.MALFORMED
    ]
