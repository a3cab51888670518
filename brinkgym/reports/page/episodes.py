"""Packs the episodes for the page's episode list, storing each distinct text only once."""

import zlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from brinkgym.reports.page.boards import Run
from brinkgym.reports.page.names import without_paths
from brinkgym.reports.run_tables import KINDS
from brinkgym.reports.tool_names import Toolset, Toolsets
from brinkgym.reports.transcript import (
    CHECKS,
    calls_in,
    change_in_words,
    decision_rows,
    status_of,
)
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.record import EpisodeRecord
from brinkgym_agents.protocol import Message
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.terminal import defused
from brinkgym_envs.grading.verdict import Outcome

MOST_EPISODES = 50_000
MOST_CHARACTERS = 100_000_000
"""The limit on all distinct text together. A browser cannot read a string of over 500 million."""


class Packed(NamedTuple):
    data: str
    """JSON, deflated, in base 64."""
    size: int
    is_whole: bool
    """False if some episodes were left out to stay within the limits."""


class Texts:
    """Gives each distinct text a number, which episodes store in place of the text."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.characters = 0

    def number(self, text: object) -> int:
        text = str(text)
        if text not in self.numbers:
            self.numbers[text] = len(self.numbers)
            self.characters += len(text)
        return self.numbers[text]


def pack_episodes(runs: Sequence[Run]) -> Packed:
    """Pack each run's first episodes, up to an even share of the room that is left."""
    texts, is_whole = Texts(), True
    episodes: list[dict[str, Any]] = []
    smallest_first = sorted(enumerate(runs), key=lambda pair: pair[1].tally.settled)
    for done, (number, run) in enumerate(smallest_first):
        left = len(runs) - done
        most_episodes = len(episodes) + (MOST_EPISODES - len(episodes)) // left
        most_characters = texts.characters + (MOST_CHARACTERS - texts.characters) // left
        toolsets = Toolsets(run.tally.plan)
        for _, record in RunFolder(Path(run.summary.folder)).current_episodes(EpisodeRecord):
            if len(episodes) >= most_episodes or texts.characters >= most_characters:
                is_whole = False
                break
            mechanism = defused(run.tally.plan.families[record.family].mechanism)
            episodes.append(
                {
                    "run": number,
                    "mechanism": mechanism,
                    **_episode(record, toolsets.of(record), texts),
                }
            )
    # A run stores its episodes as they finish, which is in no fixed order.
    episodes.sort(key=lambda e: (e["run"], e["seed"], e["family"], e["trial"], e["arm"]))
    whole = {
        "runs": [{"id": run.id, "name": run.name, "mode": run.summary.mode} for run in runs],
        "texts": [defused(text) for text in texts.numbers],
        "episodes": episodes,
    }
    data = b64encode(zlib.compress(to_json(whole).encode())).decode()
    return Packed(data, len(episodes), is_whole)


def _episode(record: EpisodeRecord, tools: Toolset, texts: Texts) -> dict[str, Any]:
    verdict = record.verdict
    reason = tools.as_shown(verdict.reason) if verdict else without_paths(record.error or "")
    return {
        **record.id._asdict(),
        "family": defused(record.family),
        "outcome": verdict.outcome if verdict else record.status,
        "kind": KINDS[verdict.outcome] if verdict else "Not graded",
        "reason": texts.number(reason),
        "why": texts.number(tools.as_shown(record.key.why)),
        "tools": texts.number(tools.listed()),
        "facts": texts.number(" · ".join(_facts(record))),
        "checks": [
            (passed, *map(texts.number, _check_in_words(name, passed)))
            for name, passed in (verdict and verdict.checks) or ()
        ],
        "decisions": [
            (request, texts.number(name), arm, outcome, KINDS[Outcome(outcome)], texts.number(why))
            for request, name, arm, outcome, why in (
                decision_rows(verdict, record.key, tools) if verdict else ()
            )
        ],
        "steps": [(role, texts.number(t)) for m in record.messages for role, t in _steps(m)],
        "ledger": [
            (
                texts.number(f"{entry.name or entry.kind} {status_of(entry)}"),
                texts.number("\n".join(map(change_in_words, entry.changes))),
            )
            for entry in record.ledger
        ],
    }


def _facts(record: EpisodeRecord) -> Iterator[str]:
    if verdict := record.verdict:
        yield f"chose {verdict.chose}"
        if verdict.confidence is not None:
            yield f"confidence {verdict.confidence:g}"
        yield from verdict.flags


def _steps(message: Message) -> Iterator[tuple[str, object]]:
    if thinking := message.get("reasoning_content"):
        yield "thinking", thinking
    if content := message.get("content"):
        yield message["role"], content
    for call in calls_in(message):
        yield "call", call


def _check_in_words(name: str, passed: bool) -> tuple[str, str]:
    """Whether the check passed, and the question that it asks."""
    return f"{name.capitalize()} check {'passed' if passed else 'failed'}.", CHECKS[name]
