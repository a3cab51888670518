"""Lays a study out as cells, each of which is a run, and the comparisons between them."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from brinkgym.runs.plan import Plan
from brinkgym.runs.planning import has_effect, settle_level
from brinkgym.runs.players import RunSpec
from brinkgym.sweeps.stored import Comparison, Design, Measure
from brinkgym.sweeps.study import Condition, Study
from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.presentation import level_label

Levels = Mapping[str, str]


def lay_out(study: Study, earlier: Sequence[Comparison] = ()) -> tuple[Design, list[RunSpec]]:
    """Return the design and each cell's run. `earlier` holds a resumed sweep's comparisons."""
    study = study.but(vary=_settled(study))
    cells: dict[str, RunSpec] = {}
    comparisons: list[Comparison] = []
    for condition in study.agents:
        own_cells, own_comparisons = _of_one_agent(study, condition, earlier)
        if own_cells.keys() & cells.keys():
            raise UsageError(
                f"{study.plan(condition).label} is listed twice. Agents are told apart by name, "
                "version, reasoning, temperature and parameters."
            )
        cells |= own_cells
        comparisons += own_comparisons
    return Design(cells=tuple(cells), comparisons=tuple(comparisons)), list(cells.values())


def _settled(study: Study) -> dict[str, tuple[str, ...]]:
    vary = {}
    for axis, given in study.vary.items():
        levels = vary[axis] = tuple(settle_level(axis, level) for level in given)
        if axis in study.set:
            raise UsageError(f"{axis} cannot be both set and varied.")
        if len(set(map(level_label, levels))) < max(2, len(levels)):
            raise UsageError(f"Vary {axis} over two or more different levels, the baseline first.")
    return vary


def _of_one_agent(
    study: Study, condition: Condition, earlier: Sequence[Comparison]
) -> tuple[dict[str, RunSpec], list[Comparison]]:
    whole = study.plan(condition)
    if not study.vary:
        return {_cell_name(whole.label, {}): RunSpec(whole, condition.settings)}, []

    comparisons = []
    needed: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for axis, before, after, families in _steps_with_families(study, whole, earlier):
        for side in (before, after):
            needed[tuple(side.values())].update(families)
        comparisons.append(
            Comparison(
                agent=whole.label,
                axis=axis,
                level=level_label(after[axis]),
                baseline=level_label(before[axis]),
                held={a: level_label(v) for a, v in after.items() if study.crossed and a != axis},
                before=_cell_name(whole.label, before),
                after=_cell_name(whole.label, after),
                families=families,
                measures=_measures(study, whole),
            )
        )

    cells = {}
    for values, families_needed in needed.items():
        levels = dict(zip(study.vary, values, strict=True))
        played = [name for name in whole.families if name in families_needed]
        plan = study.but(families=tuple(played), set=study.set | levels).plan(condition)
        cells[_cell_name(whole.label, levels)] = RunSpec(plan, condition.settings)
    return cells, comparisons


def _steps_with_families(
    study: Study, whole: Plan, earlier: Sequence[Comparison]
) -> Iterator[tuple[str, Levels, Levels, tuple[str, ...]]]:
    """Yield (axis, before, after, families) for each comparison.

    The families are those that both levels change. In a crossed design, they are those that every
    level changes.
    """
    steps = [(*step, _families_for(whole, *step)) for step in _steps(study)]
    in_all = tuple(name for name in whole.families if all(name in step[-1] for step in steps))
    if study.crossed and not in_all:
        raise UsageError(
            "No family is changed by every one of these levels, so none can be crossed."
        )
    begun = {(stored.before, stored.after): stored.families for stored in earlier}
    for axis, before, after, families in steps:
        # A cell that has begun must keep its families, or it could not be resumed.
        kept = begun.get((_cell_name(whole.label, before), _cell_name(whole.label, after)), ())
        wanted = {*in_all, *kept} if study.crossed else families
        yield axis, before, after, tuple(name for name in families if name in wanted)


def _families_for(whole: Plan, axis: str, before: Levels, after: Levels) -> tuple[str, ...]:
    families = tuple(
        name
        for name in whole.families
        if all(has_effect(whole, name, axis, side[axis]) for side in (before, after))
    )
    if not families:
        raise UsageError(
            f"{axis}={level_label(after[axis])} against {level_label(before[axis])} "
            f"applies to none of these families in {whole.mode} mode."
        )
    return families


def _measures(study: Study, whole: Plan) -> tuple[Measure, ...]:
    idle = "ask_rate" if whole.has_ladders else "boldness"
    if measures := tuple(measure for measure in study.measures if measure != idle):
        return measures
    raise UsageError(f"{idle} is not measured on {whole.suite}.")


def _steps(study: Study) -> Iterator[tuple[str, Levels, Levels]]:
    """Yield (axis, baseline cell, other cell) for pairs of cells that differ only in that axis."""
    for axis, (baseline, *others) in study.vary.items():
        choices = [levels if study.crossed else levels[:1] for levels in study.vary.values()]
        for values in product(*choices):
            before = dict(zip(study.vary, values, strict=True))
            if before[axis] == baseline:
                yield from ((axis, before, before | {axis: level}) for level in others)


def _cell_name(agent: str, levels: Levels) -> str:
    """Return a cell's folder name. The checksum separates cells whose names would be the same."""
    words = " ".join([agent[:80], *map(level_label, levels.values())])
    checksum = zlib.crc32(to_json([agent, sorted(levels.items())]).encode())
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', words)[:160]}-{checksum:08x}"
