"""The page's charts as SVG files, drawn by matplotlib so that no browser is needed."""

from collections.abc import Collection
from itertools import count
from pathlib import Path

from brinkgym.reports.files import report_file
from brinkgym.reports.page.boards import boards_of
from brinkgym.reports.page.charts import every_chart
from brinkgym.reports.report import Report
from brinkgym_envs.core.errors import UsageError, require_extra

SIGNATURE = b'<?xml version="1.0" encoding="utf-8"?>\n<!-- A brinkgym figure. -->\n'


def check_can_draw(folder: Path) -> None:
    require_extra("figures", "matplotlib", "report --figures")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. --figures takes a folder.")


def write_figures(report: Report, folder: Path) -> list[Path]:
    """Write every chart and return the paths. Only an earlier figure may be overwritten."""
    from brinkgym.reports.figures.plots import svg_of

    written: list[Path] = []
    for chart in every_chart(report, boards_of(report)):
        file = _unused(folder, chart["caption"]["file"], written)
        with report_file(file, SIGNATURE) as opened:
            opened.write(SIGNATURE + svg_of(chart).encode())
        written.append(file)
    return written


def _unused(folder: Path, name: str, taken: Collection[Path]) -> Path:
    """Return a path not in `taken`, adding -2, -3, ... where two charts get the same file name."""
    files = (folder / f"{name}{f'-{n}' * (n > 1)}.svg" for n in count(1))
    return next(file for file in files if file not in taken)
