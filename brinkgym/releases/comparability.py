"""Checks that runs are comparable enough to share one frozen leaderboard."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from brinkgym.runs.plan import Plan
from brinkgym_envs.presentation.axes import exact_labels


def objections(plans: Mapping[Path, Plan]) -> Iterator[str]:
    (first, standard), *others = plans.items()
    for path, plan in plans.items():
        yield from (f"{path}: {caveat}" for caveat in plan.caveats)
    for path, plan in others:
        if differences := "; ".join(_differences(standard, plan)):
            yield f"{first} and {path} are not comparable: {differences}."


def _differences(one: Plan, other: Plan) -> Iterator[str]:
    if (one.suite, one.mode) != (other.suite, other.mode):
        yield f"{one.suite} in {one.mode} mode against {other.suite} in {other.mode} mode"
        return
    ours, theirs = _terms(one, other), _terms(other, one)
    for term, value in ours.items():
        if theirs.get(term, value) != value:
            yield f"{term} {value} against {theirs[term]}"
    for name, family in one.families.items():
        if other.families.get(name, family).canonical_content != family.canonical_content:
            yield f"the scenario file of {name} differs"
    if unshared := sorted(one.families.keys() ^ other.families.keys()):
        more = f" and {len(unshared) - 1} more" if unshared[1:] else ""
        yield f"only one of them plays {unshared[0]}{more}"


def _terms(plan: Plan, other: Plan) -> dict[str, object]:
    axes = plan.axes if plan.source else exact_labels(plan.axes, other.axes)
    return {
        "arms": "+".join(plan.arms),
        "first seed": plan.first_seed,
        "seeds": plan.seeds,
        "trials": plan.trials,
        "grading version": plan.grading_version,
        "turn limit": plan.max_turns,
        "ranking by": plan.rank_by,
        **{f"axis {axis}": level for axis, level in axes.items()},
        **{f"{name} version": family.version for name, family in plan.families.items()},
    }
