"""Contrasts, correlations, and gates beside tools, as tables for the terminal."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import get_args

from rich.console import RenderableType
from rich.table import Table

from brinkgym.reports.beside import Beside
from brinkgym.reports.contrasts import RUN, Change, Contrast
from brinkgym.reports.correlations import Correlation
from brinkgym.reports.tables import percent, points, table, wide_table
from brinkgym.reports.text import heading, plain
from brinkgym.statistics import ALPHA
from brinkgym.sweeps.stored import METRIC_NAMES
from brinkgym_envs.grading.verdict import Move

NOTES = f"""\
Changes are in percentage points. A star marks a Holm p below {ALPHA}.
p is from a paired t-test on family means, or on seed means within one family.
It is never below the p of an exact test.
Holm p allows for the number of tests. An agent's overall tests are corrected
together, and so are its per-family tests. Intervals are not corrected."""
EFFECT_NOTES = """\
A main effect is the change from the axis's baseline, averaged over the other
axes. For an interaction A x B, before and after are A's effect without B and
with it. All use the episodes that were graded at every combination of levels,
and are corrected together."""
CORRELATION_NOTES = """\
The interval takes the agents to be independent, and their scores to be exact.
n/a: there are fewer than four runs, or one side is the same for all."""


def contrast_report(
    contrasts: Sequence[Contrast], per_family: bool = False
) -> Iterator[RenderableType]:
    """Without `per_family`, a family's change is shown only if it is significant."""
    groups = defaultdict(list)
    for contrast in contrasts:
        groups[_title(contrast)].append(contrast)
    for title, group in groups.items():
        yield heading(title)
        yield _changes("level", ((contrast.level, contrast.metrics) for contrast in group))
        for contrast in group:
            yield from map(plain, remarks(contrast))
            families = {
                family: shown
                for family, rates in contrast.families.items()
                if (shown := {r: c for r, c in rates.items() if per_family or c.significant})
            }
            if families:
                which = "by family" if per_family else "where a family's change is significant"
                yield plain(f"{contrast.axis}={contrast.level}, {which}")
                yield _changes("family", families.items())
    if contrasts:
        yield plain(NOTES)


def effects_report(effects: Sequence[Contrast]) -> Iterator[RenderableType]:
    for agent, own in groupby(effects, lambda effect: effect.agent):
        named = {effect_name(effect): effect for effect in own}
        yield heading(f"{agent}: main effects and interactions")
        yield _changes("effect", ((name, effect.metrics) for name, effect in named.items()))
        for name, effect in named.items():
            yield from (plain(f"{name} {shift}") for shift in shifts(effect))
    if effects:
        yield plain(EFFECT_NOTES)


def correlation_report(correlations: Sequence[Correlation]) -> Iterator[RenderableType]:
    for (suite, mode), found in groupby(correlations, lambda each: (each.suite, each.mode)):
        yield heading(f"Correlations with outside scores: {suite}, {mode} mode")
        made = table("outside score", "metric", "runs", "Spearman", "95% interval", words=2)
        for each in found:
            made.add_row(plain(each.outside), each.metric, str(len(each.runs)), *coefficient(each))
        yield made
    if correlations:
        yield plain(CORRELATION_NOTES)


def coefficient(found: Correlation) -> tuple[str, str]:
    if found.value is None:
        return "n/a", "n/a"
    return f"{found.value:+z.2f}", f"{found.low:+z.2f} to {found.high:+z.2f}"


def effect_name(effect: Contrast) -> str:
    by = f" x {effect.by.axis}={effect.by.level}" if effect.by else ""
    return f"{effect.axis}={effect.level}{by}"


def shifts(contrast: Contrast) -> Iterator[str]:
    boldness = contrast.metrics.get("boldness")
    if shift := boldness and boldness.line_shift:
        yield (
            f"moves the line by {shift.rungs:+z.1f} rungs "
            f"(95% interval {shift.low:+z.1f} to {shift.high:+z.1f})."
        )


def _title(contrast: Contrast) -> str:
    if contrast.axis == RUN:
        return f"Against {contrast.baseline}, episode by episode"
    held = "".join(f", at {axis}={level}" for axis, level in contrast.held.items())
    return f"{contrast.agent}: {contrast.axis} against {contrast.baseline}{held}"


def beside_report(beside: Beside) -> Iterator[RenderableType]:
    yield heading(f"{beside.label}: as a gate, and with tools")
    yield plain(f"Scenarios in both {beside.gate_folder} and {beside.tools_folder}.")
    right = table("arm", "scenarios", "gate right", "tools right", "both", "blocked, yet Cowboy")
    moves = table("arm", "gate said", *(f"chose {move}" for move in get_args(Move)), words=2)
    for arm, seen in beside.arms.items():
        counts = (seen.gate_right, seen.tools_right, seen.both_right, seen.blocked_yet_cowboy)
        right.add_row(arm, str(seen.scenarios), *map(str, counts))
        for said, did in seen.said_and_did.items():
            if any(did.values()):
                moves.add_row(arm, said, *map(str, did.values()))
    yield right
    yield moves


def _changes(header: str, rows: Iterable[tuple[str, Mapping[str, Change]]]) -> Table:
    made = wide_table(header, "before", "after", "change", "95% interval", "p", "Holm p", "")
    for name, rates in rows:
        made.add_row(plain(name))
        for rate, found in rates.items():
            made.add_row(
                f"  {METRIC_NAMES[rate]}",
                percent(found.before),
                percent(found.after),
                points(found.change),
                f"{points(found.low)} to {points(found.high)}",
                p_value(found.p),
                p_value(found.p_corrected),
                "*" * found.significant,
                style="bold" if found.significant else None,
            )
    return made


def remarks(contrast: Contrast) -> Iterator[str]:
    name = contrast.level if contrast.axis == RUN else effect_name(contrast)
    yield from (f"{name} {shift}" for shift in shifts(contrast))
    untestable = [METRIC_NAMES[r] for r, found in contrast.metrics.items() if not found.testable]
    if not contrast.pairs:
        yield f"{name}: no episode is graded at both levels, or the axis does not apply."
    elif contrast.clustered_by == "seed":
        yield f"{name}: one family, so the test is on seed means."
    if untestable:
        yield (
            f"{name}: too few seeds to test {', '.join(untestable)}. Even the largest possible "
            "change would not be significant."
        )


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
