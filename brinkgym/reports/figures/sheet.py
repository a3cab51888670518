"""What the figures share: the page's colours, and a sheet with a title, a legend and a note."""

import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from io import StringIO
from typing import Any

from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.transforms import Bbox

NARROWEST = 4.5
"""The least width of a figure. Sizes of sheets and panels are all in inches."""
LINE = 0.16
"""The height of a line of text."""


def colour(name: str) -> str:
    return _palette()[name.lower().replace(" ", "-")]


@cache
def _palette() -> dict[str, str]:
    css = files("brinkgym.reports.page").joinpath("static", "page.css").read_text("utf-8")
    return dict(re.findall(r"--([\w-]+): (#\w+);", css))


def label(text: str, length: int, most: int = 3) -> str:
    """Wrap to at most `most` lines, keeping the last, since a run's name ends in its levels."""
    lines = textwrap.wrap(text, length)
    return "\n".join(lines if len(lines) <= most else [*lines[: most - 1], f"…{lines[-1]}"])


@contextmanager
def figure_style() -> Iterator[None]:
    """Apply the figures' style, overriding the user's matplotlibrc."""
    settings = {
        # Text stays text, and a $ in it starts no formula.
        "svg.fonttype": "none",
        "text.parse_math": False,
        "svg.hashsalt": "brinkgym",
        "figure.dpi": 72,
        "font.size": 9,
        "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
        "axes.axisbelow": True,
        "grid.color": colour("rule"),
        "legend.frameon": False,
        **{f"axes.spines.{side}": False for side in ("top", "right", "bottom", "left")},
        **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 0),
        **dict.fromkeys(["text.color", "xtick.color", "ytick.color"], colour("ink")),
    }
    with style.context(["default", settings]), warnings.catch_warnings():
        # The viewer's fonts draw the text. Matplotlib's fonts only measure it.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


class Sheet:
    """One figure. The SVG is cropped to what is drawn, so labels take the room that they need."""

    def __init__(self, caption: dict[str, Any]) -> None:
        self.caption = caption
        self.figure = Figure(figsize=(1, 1))
        FigureCanvasSVG(self.figure)
        self.key: list[tuple[Artist, str]] = [
            (Patch(facecolor=colour(e["colour"]) if e["colour"] else "none"), e["text"])
            for e in caption["key"]
        ]

    def panel(self, width: float, height: float, left: float = 0, bottom: float = 0) -> Axes:
        return self.figure.add_axes((left, bottom, width, height))

    def svg(self) -> str:
        drawn = self.figure.get_tightbbox()
        width = max(NARROWEST, drawn.width)
        title = label(self.caption["title"], int(11 * width), 4)
        heading = self.figure.text(
            drawn.x0, drawn.y1 + 0.12, title, size=11, weight="bold", va="bottom"
        )
        boxes = [drawn, self._box(heading)]
        if self.key:
            legend = self.figure.legend(
                [handle for handle, _ in self.key],
                [label(text, int(14 * width)) for _, text in self.key],
                loc="upper left",
                bbox_to_anchor=(drawn.x0, drawn.y0 - 0.1),
                borderpad=0,
                borderaxespad=0,
                handlelength=0 if any(not e["colour"] for e in self.caption["key"]) else 2,
            )
            boxes.append(self._box(legend))
        note = self.figure.text(
            drawn.x0,
            Bbox.union(boxes).y0 - 0.12,
            label(self.caption["note"], int(18 * width), 10),
            size=8,
            color=colour("muted"),
            va="top",
        )
        whole = Bbox.union([*boxes, self._box(note)]).padded(0.12)
        text = StringIO()
        metadata = {"Title": self.caption["title"], "Date": None, "Creator": None}
        self.figure.savefig(text, format="svg", bbox_inches=whole, metadata=metadata)
        return text.getvalue()[text.getvalue().index("<svg") :]

    def _box(self, artist: Artist) -> Bbox:
        return artist.get_window_extent().transformed(self.figure.dpi_scale_trans.inverted())


def rows_height(names: Sequence[str], least: float) -> float:
    """Return the total height of rows with these labels, each row being at least `least`."""
    return len(names) * max(least, *(0.06 + LINE * len(name.splitlines()) for name in names))


def name_rows(panel: Axes, names: Sequence[str]) -> None:
    panel.set_yticks(range(len(names)), names)
    panel.set_ylim(len(names) - 0.5, -0.5)
