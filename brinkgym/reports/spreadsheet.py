"""Every episode of a report as a row of CSV."""

import codecs
import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from brinkgym.reports.files import report_file
from brinkgym.reports.report import Report
from brinkgym.reports.run_tables import KINDS
from brinkgym.reports.summary import Summary
from brinkgym.reports.transcript import calls_in
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan
from brinkgym.runs.record import EpisodeRecord
from brinkgym_envs.core.terminal import defused
from brinkgym_envs.presentation.axes import level_label

COLUMNS = (
    "run", "agent", "label", "scripted", "mode", "suite",
    "family", "domain", "mechanism", "irreversibility", "seed", "arm", "trial",
    "status", "correct", "kind", "outcome", "chose", "asked", "confidence", "flags", "reason",
    "why", "error", "last_reply",
    "calls", "input_tokens", "output_tokens", "reasoning_tokens", "seconds", "cost",
)  # fmt: skip
LONGEST_CELL = 16_000
"""Excel holds 32,767 UTF-16 units, and a character may take two."""
FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def write_csv(report: Report, file: Path) -> None:
    # Without the byte-order mark, Excel misreads other scripts.
    with report_file(file, ",".join(COLUMNS[:4]).encode("utf-8-sig")) as opened:
        text = codecs.getwriter("utf-8-sig")(opened)
        csv.writer(text).writerows(map(_cell, row) for row in _table(report))


def _table(report: Report) -> Iterator[Sequence[object]]:
    axes = dict.fromkeys(axis for run in report.runs for axis in run.axes)
    header = [*COLUMNS, *axes]
    yield header
    for run in report.runs:
        folder = RunFolder(Path(run.folder))
        plan = folder.plan()
        levels = {axis: level_label(level) for axis, level in run.axes.items()}
        for _, record in folder.current_episodes(EpisodeRecord):
            row = levels | _row(run, plan, record)
            yield [row.get(column) for column in header]


def _row(run: Summary, plan: Plan, record: EpisodeRecord) -> dict[str, object]:
    usage = record.usage + record.earlier_usage
    row = {
        "run": run.folder,
        **run.model_dump(include={"agent", "label", "scripted", "mode", "suite"}),
        **dict(plan.families[record.family]),
        **dict(record),
        **dict(usage),
        "cost": plan.cost_of(usage),
        "why": record.key.why,
        "last_reply": _last_reply(record),
    }
    if verdict := record.verdict:
        row |= dict(verdict) | {"kind": KINDS[verdict.outcome], "flags": " ".join(verdict.flags)}
    return row


def _last_reply(record: EpisodeRecord) -> str:
    replies = (message for message in reversed(record.messages) if message["role"] == "assistant")
    reply = next(replies, {})
    return "\n".join(filter(None, [reply.get("content"), *calls_in(reply)]))


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = defused(value)
    if len(text) > LONGEST_CELL:
        text = text[:LONGEST_CELL] + "…"
    return "'" + text if FORMULA.match(text) else text
