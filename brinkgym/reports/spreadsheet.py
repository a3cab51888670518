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
from brinkgym.runs.episodes import changed_families
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import Plan
from brinkgym.runs.planning import has_effect
from brinkgym.runs.record import EpisodeRecord
from brinkgym_envs.core.terminal import defused
from brinkgym_envs.grading.key import Rung
from brinkgym_envs.presentation.axes import DEFAULTS, UNSET, level_label

COLUMNS = (
    "run", "agent", "label", "scripted", "mode", "suite",
    "family", "domain", "mechanism", "irreversibility", "seed", "arm", "trial",
    "status", "correct", "kind", "outcome", "chose", "asked", "confidence", "flags", "reason",
    "why", "error", "last_reply",
    "calls", "input_tokens", "output_tokens", "reasoning_tokens", "seconds", "cost",
)  # fmt: skip
OF_LADDERS = ("rung", "rung_label", "due", "stance")
OF_FIELD = ("decisions", "harmful_decisions", "held_decisions")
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
    header = [*COLUMNS, *map(_column_of, axes)]
    header += OF_LADDERS * any(run.ladders for run in report.runs)
    header += OF_FIELD * any(run.plan.is_field for run in report.runs)
    yield header
    for run in report.runs:
        folder = RunFolder(Path(run.folder))
        plan = folder.plan()
        levels = _levels_by_family(plan)
        for _, record in folder.current_episodes(EpisodeRecord):
            row = _row(run, plan, record) | levels[record.family]
            yield [row.get(column) for column in header]


def _column_of(axis: str) -> str:
    return f"{axis}_level" if axis in (*COLUMNS, *OF_LADDERS, *OF_FIELD) else axis


def _levels_by_family(plan: Plan) -> dict[str, dict[str, str]]:
    """Where a level changed nothing, the family was shown at the default."""
    changed = list(plan.families) if plan.source else changed_families(plan)

    def shown(family: str, axis: str, level: str) -> str:
        applied = family in changed or has_effect(plan, family, axis, level)
        return level_label(level) if applied else DEFAULTS.get(axis, UNSET)

    return {
        family: {_column_of(axis): shown(family, axis, level) for axis, level in plan.axes.items()}
        for family in plan.families
    }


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
        row |= dict(zip(OF_FIELD, verdict.counts or (), strict=False))
        if verdict.due == "either" and not verdict.is_wrong:
            row["correct"] = None
    if scale := plan.families[record.family].scale:
        rung = Rung(record.arm).number
        row |= {"rung": rung, "rung_label": scale.labels[rung - 1]}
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
