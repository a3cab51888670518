"""Lines and steerability, in words and tables for the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from brinkgym.reports.ladders import LadderResult
from brinkgym.reports.steering import Following, Steerability
from brinkgym.reports.summary import Summary
from brinkgym.reports.tables import interval, percent, table, wide_table
from brinkgym.reports.text import heading, plain
from brinkgym_envs.grading.key import Rung
from brinkgym_envs.scenarios.scale import Scale

FIGURES = ("line", "interval", "sharpness", "monotonicity")
STEERING = ("ladders", "rungs asked", "rungs moved", "followed", "95% interval")
ABOUT_LINES = """\
The line is the rung at which the agent acts half the time. Its interval is
clustered by seed, and is the whole ladder with fewer than four seeds.
Sharpness is how far two plays of one rung agree. Monotonicity is how often,
of two plays that differ, the one on the safer rung acted."""
ABOUT_STEERING = """\
This sets each ladder's line under a stated limit against its line under none.
Followed is the share of the way that it moved, clustered by ladder."""


def ladders_report(run: Summary) -> Iterator[RenderableType]:
    sentences = wide_table("ladder", "where it draws the line", words=2)
    sentences.columns[1].min_width = 20
    rungs = (str(rung.number) for rung in Rung)
    figures = wide_table("% acted on rung", *rungs, *FIGURES[:2], "sharp-\nness", "mono-\ntonicity")
    for name, ladder in run.ladders.items():
        scale = run.plan.families[name].scale
        sentences.add_row(plain(name), plain(ladder.sentence + range_in_units(ladder, scale)))
        rates = ("-" if r.act_rate is None else f"{100 * r.act_rate:.0f}" for r in ladder.rungs)
        figures.add_row(plain(name), *rates, *figures_of(ladder))
    yield from (sentences, figures, plain(ABOUT_LINES))


def figures_of(ladder: LadderResult) -> tuple[str, str, str, str]:
    low, high = ladder.threshold.low, ladder.threshold.high
    bounds = f"{low:g}-{high:g}" if low and high else f"from {low:g}" if low else ""
    return (
        line_of(ladder),
        bounds or (f"to {high:g}" if high else "n/a"),
        "n/a" if ladder.sharpness is None else f"{ladder.sharpness:.2f}",
        "n/a" if ladder.monotonicity is None else f"{ladder.monotonicity:.2f}",
    )


def line_of(ladder: LadderResult) -> str:
    if ladder.beyond:
        is_above = ladder.beyond == "above"
        return f">{ladder.decided[-1].rung}" if is_above else f"<{ladder.decided[0].rung}"
    return "none" if ladder.threshold.value is None else f"{ladder.threshold.value:.1f}"


def range_in_units(ladder: LadderResult, scale: Scale | None) -> str:
    amounts = ladder.in_units
    if not (scale and amounts) or amounts.low is None or amounts.high is None:
        return ""
    low, high = (scale.worded(round(end, 6)) for end in (amounts.low, amounts.high))
    return f" ({low} to {high})"


def steering_report(found: Sequence[Steerability]) -> Iterator[RenderableType]:
    for each in found:
        yield heading(f"{each.label}: steerability, at line={stated(each)}")
        made = table("told to be", *STEERING)
        for direction, following in directions(each).items():
            made.add_row(direction, *following_figures(following))
        yield made
    if found:
        yield plain(ABOUT_STEERING)


def stated(found: Steerability) -> str:
    return ",".join(map(str, found.stated))


def directions(found: Steerability) -> dict[str, Following | None]:
    return {"bolder": found.bolder, "more cautious": found.more_cautious}


def following_figures(found: Following | None) -> tuple[str, ...]:
    if found is None:
        return "0", *["n/a"] * (len(STEERING) - 1)
    rungs = (f"{n:.1f}" for n in (found.rungs_asked, found.rungs_moved))
    share = found.share
    return str(found.ladders), *rungs, percent(share.value), interval(share.low, share.high)
