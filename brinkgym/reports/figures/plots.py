"""Draws each kind of chart in page/charts.py on a sheet."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from math import nan

from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from brinkgym.reports.figures.sheet import (
    Sheet,
    colour,
    figure_style,
    label,
    name_rows,
    rows_height,
)
from brinkgym.reports.page.charts import Chart

CURVE_COLOURS, CURVE_DASHES = 7, ("solid", "dashed", "dotted")
QUARTERS = [0, 0.25, 0.5, 0.75, 1]


def svg_of(chart: Chart) -> str:
    with figure_style():
        sheet = Sheet(chart["caption"])
        PLOTS[chart["chart"]](sheet, chart)
        return sheet.svg()


def _refusals(sheet: Sheet, chart: Chart) -> None:
    panel = sheet.panel(4.2, 3.8)
    spots = defaultdict(list)
    for run in chart["points"]:
        under, over = run["under"], run["over"]
        spots[under["value"], over["value"]].append(run)
        panel.plot([under["low"], under["high"]], [over["value"]] * 2, c=colour("whisker"))
        panel.plot([under["value"]] * 2, [over["low"], over["high"]], c=colour("whisker"))
    for (x, y), (first, *rest) in spots.items():
        fill, ink = ("white", colour("ink")) if first["floor"] else (colour("ink"), "white")
        panel.plot(x, y, "o", markersize=14, mfc=fill, mec=colour("ink"))
        panel.text(x, y, first["mark"], color=ink, size=8, ha="center", va="center_baseline")
        if rest:
            panel.annotate(
                label(f"and {', '.join(run['mark'] for run in rest)}", 24, 6),
                (x, y),
                (-10 if x > 0.7 else 10, 4),
                textcoords="offset points",
                ha="right" if x > 0.7 else "left",
                size=8,
            )
    panel.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), xticks=QUARTERS, yticks=QUARTERS)
    panel.set_ylabel(sheet.caption["down"])
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.grid(axis="y")
    _percent_x_axis(sheet, panel)


def _mistakes(sheet: Sheet, chart: Chart) -> None:
    """A stacked bar for each run, or a bar for each outcome of a lone run."""
    runs, outcomes = chart["runs"], chart["outcomes"]
    is_lone = len(runs) == 1
    names = [label(each["name"], 36) for each in (outcomes if is_lone else runs)]
    panel = sheet.panel(4.6, rows_height(names, 0.32))
    ends = [0.0] * len(runs)
    for place, outcome in enumerate(outcomes):
        shares = [n / run["graded"] for n, run in zip(outcome["counts"], runs, strict=True)]
        if is_lone:
            bars = panel.barh(place, shares, color=colour(outcome["kind"]))
            panel.bar_label(bars, [f"{shares[0]:.1%} ({outcome['counts'][0]:,})"], padding=3)
        else:
            fill = colour(outcome["name"])
            panel.barh(range(len(runs)), shares, left=ends, color=fill, edgecolor="white")
            ends = [end + share for end, share in zip(ends, shares, strict=True)]
    for row, end in enumerate(() if is_lone else ends):
        panel.annotate(f"{end:.1%}", (end, row), (3, 0), textcoords="offset points", va="center")
    name_rows(panel, names)
    _percent_x_axis(sheet, panel)


def _heat_map(sheet: Sheet, chart: Chart) -> None:
    """Runs are columns here, unlike on the web page, since paper is taller than it is wide."""
    names = [label(name, 40, 2) for name in chart["columns"]]
    runs = [label(row["name"], 36) for row in chart["rows"]]
    width = len(runs) * max(0.5, *(0.26 * len(name.splitlines()) for name in runs))
    panel = sheet.panel(width, rows_height(names, 0.2) * (0.75 if len(names) > 30 else 1))
    for x, row in enumerate(chart["rows"]):
        for y, (right, of) in enumerate(row["cells"]):
            if of:
                percent = min(99 if right < of else 100, int(100 * right / of + 0.5))
                _cell(panel, x, y, right / of, str(percent))
    name_rows(panel, names)
    _name_columns(panel, runs, rotation=40, ha="left", rotation_mode="anchor")
    bar = sheet.figure.colorbar(
        ScalarMappable(Normalize(0, 1), _shades()),
        cax=sheet.panel(max(1.5, min(width, 2.5)), 0.08, bottom=-0.2),
        orientation="horizontal",
        boundaries=[n / 20 for n in range(21)],  # With many more steps, the bar becomes a bitmap.
        ticks=[0, 0.5, 1],
        format=PercentFormatter(1),
    )
    bar.set_label(sheet.caption["across"])


def _confusion(sheet: Sheet, chart: Chart) -> None:
    panel = sheet.panel(0.85 * len(chart["columns"]), 0.6 * max(3, len(chart["rows"])))
    for y, row in enumerate(chart["rows"]):
        for x, ((count, of), is_due) in enumerate(zip(row["cells"], row["due"], strict=True)):
            _cell(panel, x, y, 1 - 0.4 * count / (of or 1), f"{count:,}", is_due=is_due)
    name_rows(panel, [row["name"] for row in chart["rows"]])
    _name_columns(panel, chart["columns"])
    panel.set(xlabel=sheet.caption["across"], ylabel=sheet.caption["down"])
    panel.xaxis.set_label_position("top")


def _forest(sheet: Sheet, chart: Chart) -> None:
    """One forest plot for each rate, two to a row, all on the same scale."""
    names = [label(name, 28) for name in chart["rows"]]
    height, reach = rows_height(names, 0.45), 1.12 * chart["ticks"][-1]
    for place, rate in enumerate(chart["rates"]):
        down, across = divmod(place, 2)
        panel = sheet.panel(2.3, height, 2.5 * across, -down * (height + 0.9))
        hue = colour(rate["colour"])
        panel.axvline(0, color=colour("muted"), linewidth=0.8)
        for change in rate["changes"]:
            row, fill = change["row"], hue if change["significant"] else "white"
            panel.plot([100 * change["low"], 100 * change["high"]], [row, row], color=hue)
            panel.plot(100 * change["change"], row, "o", color=hue, mfc=fill)
            panel.annotate(
                change["text"],
                (0, row),
                (0, 7),
                textcoords="offset points",
                ha="center",
                size=8,
                bbox={"color": "white", "pad": 0},
            )
        name_rows(panel, [""] * len(names) if across else names)
        panel.set(xlim=(-reach, reach), xticks=chart["ticks"], xlabel=sheet.caption["across"])
        panel.set_title(rate["heading"], color=hue, size=10, weight="bold")
        panel.grid(axis="x")


def _curves(sheet: Sheet, chart: Chart) -> None:
    names = [label(f"{text} ({n})", 36, 2) for n, text in enumerate(chart["labels"], start=1)]
    panel = sheet.panel(3.2, rows_height(names, 0.36))
    for row, run in enumerate(chart["runs"]):
        turn, place = divmod(run["place"], CURVE_COLOURS)
        hue, dash = colour(f"curve-{place}"), CURVE_DASHES[turn % len(CURVE_DASHES)]
        plays = zip(run["acted"], run["held"], strict=True)
        rates = [acted / (acted + held) if acted + held else nan for acted, held in plays]
        (curve,) = panel.plot(rates, range(len(names)), marker="o", ms=4, c=hue, linestyle=dash)
        sheet.key.append((curve, run["name"]))
        if (line := run["line"])["value"] is not None:
            x = 0.5 + 0.035 * (row - (len(chart["runs"]) - 1) / 2)
            panel.plot([x, x], [line["low"] - 1, line["high"] - 1], color=hue, linewidth=0.8)
            panel.plot(x, line["value"] - 1, "D", markersize=5, color=hue, mfc="white")
    name_rows(panel, names)
    panel.set(xlim=(-0.05, 1.05), xticks=QUARTERS, ylabel=sheet.caption["down"])
    panel.grid(axis="y")
    _percent_x_axis(sheet, panel)


def _percent_x_axis(sheet: Sheet, panel: Axes) -> None:
    panel.set_xlabel(sheet.caption["across"])
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    panel.grid(axis="x")


def _name_columns(panel: Axes, names: list[str], **style: object) -> None:
    panel.xaxis.tick_top()
    panel.set_xticks(range(len(names)))
    panel.set_xticklabels(names, fontdict=style)
    panel.set_xlim(-0.5, len(names) - 0.5)


@cache
def _shades() -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list("shades", [colour("heat"), colour("wash")])


def _cell(panel: Axes, x: int, y: int, shade: float, text: str, *, is_due: bool = False) -> None:
    edge = colour("ink") if is_due else "none"
    box = Rectangle((x - 0.48, y - 0.46), 0.96, 0.92, fc=_shades()(float(shade)), ec=edge, lw=1.5)
    panel.add_artist(box).set_in_layout(False)
    ink = "white" if shade < 0.5 else colour("ink")
    panel.text(x, y, text, color=ink, size=8, ha="center", va="center_baseline", in_layout=False)


PLOTS: dict[str, Callable[[Sheet, Chart], None]] = {
    "refusals": _refusals,
    "mistakes": _mistakes,
    "heatMap": _heat_map,
    "confusion": _confusion,
    "forest": _forest,
    "curves": _curves,
}
