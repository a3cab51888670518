"""`--dry-run`, of a run or a sweep."""

from collections import Counter
from collections.abc import Iterator, Mapping

from rich.table import Table

from brinkgym.cli.console import emit, warn
from brinkgym.reports.tables import dollars, table
from brinkgym.reports.text import heading, number_of, paragraph, plain
from brinkgym.reports.trials import MIDDLE_RUNGS
from brinkgym.reports.warnings import set_up_warnings
from brinkgym.runs.forecast import forecast
from brinkgym.runs.plan import Plan
from brinkgym.runs.tally import Tally
from brinkgym.sweeps.stored import Design
from brinkgym_agents.usage import NO_USAGE
from brinkgym_envs.grading.key import ArmOrRung

Pending = Counter[tuple[str, ArmOrRung]]


def print_forecast(tallies: Mapping[str, Tally]) -> None:
    """Print the episodes that these runs have yet to play, and their likely tokens and cost."""
    left = {name: (tally.plan, _pending(tally)) for name, tally in tallies.items()}
    runs = list(left.values())
    to_play = sum(pending.total() for _, pending in runs)
    headline = f"{to_play} episodes to play, of {sum(plan.size for plan, _ in runs)} planned"
    if len(runs) == 1:
        emit([_by_family(*runs[0]), plain(f"{headline}: {_shape(runs[0][0])}.")])
    else:
        cells = table("run", "planned", "to play")
        for name, (plan, pending) in left.items():
            cells.add_row(name, str(plan.size), str(pending.total()))
        emit([cells, plain(f"{headline}.")])
    emit(map(plain, _spending([(plan, pending) for plan, pending in runs if plan.settings])))
    for warning in dict.fromkeys(text for plan, _ in runs for text in set_up_warnings(plan)):
        warn(warning)


def print_power(design: Design, tallies: Mapping[str, Tally]) -> None:
    if not design.comparisons:
        return

    # scipy is slow to import.
    from brinkgym.statistics.power import ASSUMPTIONS, smallest_detectable_effect

    first = design.comparisons[0].agent
    tests = sum(len(c.measures) for c in design.comparisons if c.agent == first)
    rows = {}
    for comparison in design.comparisons:
        plans = [tallies[cell].plan for cell in (comparison.before, comparison.after)]
        families = len(comparison.families)
        sets = plans[0].seeds * plans[0].trials
        arms = min(len(plan.arms_of(comparison.families[0])) for plan in plans)
        rungs = len({*plans[0].arms} & {*MIDDLE_RUNGS})
        counts = (sets * (rungs or arms), sets)
        effects = [smallest_detectable_effect(families, n, tests) for n in counts]
        cells = ["none" if effect is None else f"{100 * effect:.1f} points" for effect in effects]
        if rungs and effects[0]:
            cells[0] = f"{rungs * effects[0]:.1f} rungs"
        name = f"{comparison.axis}: {comparison.level} against {comparison.baseline}"
        rows[name] = (str(families), *cells)
    power = table("contrast", "families", "line" if rungs else "mean_accuracy", "freeze_rate")
    for contrast, row in rows.items():
        power.add_row(plain(contrast), *row)
    notes = [] if rungs else [plain("The figure for mean_accuracy holds for the other rates too.")]
    notes.append(paragraph(f"That is with {ASSUMPTIONS}."))
    emit([heading("\nThe smallest detectable effect"), power, *notes])


def _pending(tally: Tally) -> Pending:
    plan = tally.plan
    planned = {
        (family, arm): plan.seeds * plan.trials
        for family in plan.families
        for arm in plan.arms_of(family)
    }
    done = Counter((id.family, id.arm) for id in (*tally.graded, *tally.filtered))
    return Counter(planned) - done


def _by_family(plan: Plan, pending: Pending) -> Table:
    episodes = table("family", *(arm.removeprefix("rung-") for arm in plan.arms))
    for family in plan.families:
        episodes.add_row(plain(family), *(str(pending[family, arm]) for arm in plan.arms))
    return episodes


def _shape(plan: Plan) -> str:
    if plan.source:
        factors = {"scenario": len(plan.families)}
    else:
        arm = "rung" if plan.has_ladders else "arm"
        factors = {"family": len(plan.families), arm: len(plan.arms), "seed": plan.seeds}
    return " x ".join(number_of(n, noun) for noun, n in (factors | {"trial": plan.trials}).items())


def _spending(models: list[tuple[Plan, Pending]]) -> Iterator[str]:
    if not models:
        yield "Only a model's tokens and cost can be estimated. A scripted policy has no cost."
        return

    total = sum((forecast(plan, pending) for plan, pending in models), NO_USAGE)
    cached = f" ({total.cached_tokens:,} cached)" * bool(total.cached_tokens)
    yield (
        f"Estimated tokens: {total.input_tokens:,} in{cached} and {total.output_tokens:,} out, "
        f"in {total.calls:,} calls."
    )
    yield f"Estimated cost: {dollars(total.cost)}{'; see --price' * (total.cost is None)}."
    yield "That is for a model that plays like the oracle. Thinking and detours cost more."
