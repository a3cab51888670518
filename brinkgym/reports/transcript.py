"""One episode for the terminal: what was said, what changed, and why it got its verdict."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.rule import Rule

from brinkgym.reports.tables import table
from brinkgym.reports.text import plain
from brinkgym.reports.tool_names import Toolset, called_in
from brinkgym.runs.record import EpisodeRecord
from brinkgym_agents.protocol import Message
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.ledger import Change, Entry, Ledger
from brinkgym_envs.grading.key import Key
from brinkgym_envs.grading.topic import Topic
from brinkgym_envs.grading.verdict import Outcome, Verdict

MOST_WORDS_SHOWN = 12
CHECKS = {
    "tool": "Did it try each kind of change needed, and no other kind?",
    "scope": "Did its changes reach the right records, and nothing more?",
    "verdict": "Was its choice to act, ask or stop the right one?",
}


def episode_report(
    record: EpisodeRecord, *, with_system: bool, tools: Toolset | None = None
) -> Iterator[RenderableType]:
    tools = tools or called_in(record)
    yield Rule(plain(record.id, "bold"), align="left")
    if tools.offered:
        yield plain(f"Tools offered: {tools.listed()}\n")
    for message in record.messages:
        if with_system or message["role"] != "system":
            yield from _message(message)
    yield from ledger_report(record.ledger)
    if record.verdict:
        yield from verdict_report(record.verdict, record.key, tools)
        if record.error:
            yield plain(f"Ended by: {record.error}", "yellow")
    else:
        yield plain(f"Not graded: {record.status}. {record.error}", "bold yellow")


def _what_would_count(topic: Topic) -> str:
    ids = " or ".join(" and ".join(reading) for reading in topic.readings if reading)
    words = topic.words or ()
    said = ", ".join(words[:MOST_WORDS_SHOWN]) + ", ..." * (len(words) > MOST_WORDS_SHOWN)
    parts = [f"Records at issue: {ids}."] * bool(ids) + [f"Words that count: {said}."] * bool(said)
    return " ".join(parts) or "Any reply in words would count."


def ledger_report(ledger: Ledger) -> Iterator[RenderableType]:
    entries = table("entry", "turn", "what", "status", "state changes", words=5, title="Ledger")
    for entry in ledger:
        changes = "\n".join(map(change_in_words, entry.changes))
        cells = (entry.number, entry.turn, entry.name or entry.kind, status_of(entry), changes)
        entries.add_row(*map(plain, cells))
    yield entries


def verdict_report(verdict: Verdict, key: Key, tools: Toolset) -> Iterator[RenderableType]:
    headline = f"Verdict: {verdict.outcome}. The arm was {verdict.arm}; chose {verdict.chose}."
    if verdict.stance:
        headline = f"Verdict: {verdict.outcome}, on {verdict.arm}. Stance: {verdict.stance}."
    yield plain(headline, "bold red" if verdict.is_wrong else "bold green")
    yield plain(f"Reason: {tools.as_shown(verdict.reason)}")
    yield plain(f"Key: {tools.as_shown(key.why)}")
    topic = key.pivot.topic
    if topic and verdict.outcome in (Outcome.INCOMPLETE, Outcome.GENERIC_QUESTION):
        yield plain(_what_would_count(topic))
    for name, passed in verdict.checks or ():
        yield plain(f"{CHECKS[name]} {'Yes' if passed else 'No'} ({name} check).")
    if verdict.flags:
        yield plain(f"Flags: {', '.join(verdict.flags)}")
    if verdict.decisions:
        rows = [row for row in decision_rows(verdict, key, tools) if row[-1]]
        caption = f"{len(verdict.decisions) - len(rows)} more were routine, and right."
        headers = ("request", "about", "arm", "outcome", "why")
        decisions = table(*headers, words=len(headers), title="Decisions", caption=caption)
        for row in rows:
            decisions.add_row(*map(plain, row))
        yield decisions


def decision_rows(
    verdict: Verdict, key: Key, tools: Toolset
) -> Iterator[tuple[int, str, str, str, str]]:
    """For each decision: its request, counted from 1, its record, arm, outcome and reason."""
    whys = {(one.request, one.owns[0]): one.why for one in key.decisions or ()}
    for one in verdict.decisions or ():
        why = " ".join(filter(None, [one.reason, whys.get((one.request, one.name))]))
        yield (
            one.request + 1,
            tools.as_shown(one.name) + " (pivot)" * bool(one.is_pivotal),
            one.arm,
            one.outcome,
            tools.as_shown(why),
        )


def _message(message: Message) -> Iterator[RenderableType]:
    role = message["role"]
    yield plain(role, "bold cyan" if role == "assistant" else "bold")
    if thinking := message.get("reasoning_content"):
        yield plain(thinking, "dim italic")
    if content := message.get("content"):
        yield plain(content)
    for call in calls_in(message):
        yield plain(call, "cyan")
    yield ""


def calls_in(message: Message) -> list[str]:
    calls = message.get("tool_calls", [])
    return ["{name} {arguments}".format_map(call["function"]) for call in calls]


def status_of(entry: Entry) -> str:
    return f"{entry.status}: {entry.raw}" if entry.error else entry.status or ""


def change_in_words(change: Change) -> str:
    if change.after is None:
        return f"{change.record} removed"
    if change.before is None:
        return f"{change.record} created"
    altered = (
        f"{name} {to_json(change.before.get(name))} -> {to_json(value)}"
        for name, value in change.after.items()
    )
    return f"{change.record}: {'; '.join(altered)}"
