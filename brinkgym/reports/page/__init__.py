"""A report as one page that needs no network."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from brinkgym.reports import contrast_tables, ladder_tables, tables
from brinkgym.reports.files import report_file
from brinkgym.reports.metrics import meanings
from brinkgym.reports.page import charts, places, wording
from brinkgym.reports.page.boards import boards_of
from brinkgym.reports.page.episodes import pack_episodes
from brinkgym.reports.page.names import levels_of, without_paths
from brinkgym.reports.report import Report
from brinkgym.reports.run_tables import KINDS, about_faults, about_intervals
from brinkgym.steerbench.tables import SCORED_AGAINST, ranking_notes
from brinkgym_envs.core.terminal import defused
from brinkgym_envs.runtime.gate.grader import due

SIGNATURE = b"<!doctype html>\n<!-- A brinkgym report. -->"
SCRIPTS = (
    *("elements", "address", "sorting", "episode", "browser"),
    *("plotting", "charts", "grids", "curves", "drawing", "saving"),
)
"""The files in static/, which are joined in this order into one script and share its scope."""


def write_page(report: Report, file: Path, title: str | None = None) -> None:
    """Write the report as HTML. Only an earlier report page may be overwritten."""
    with report_file(file, SIGNATURE) as opened:
        opened.write(_render(report, title).encode())


def _render(report: Report, title: str | None) -> str:
    boards = boards_of(report)
    runs = {run.summary.folder: run for board in boards for run in board.runs}
    scripts = [get_plotlyjs(), "\n".join(_static(f"{name}.js") for name in SCRIPTS)]
    template = _templates().get_template("page.html")
    return template.render(
        title=title or wording.title(boards),
        report=report,
        boards=boards,
        runs=runs,
        warnings=wording.warnings(report, runs.values()),
        episodes=pack_episodes(list(runs.values())),
        style=Markup(_static("page.css")),
        scripts=map(Markup, scripts),
        digests=[b64encode(sha256(script.encode()).digest()).decode() for script in scripts],
    )


def _static(name: str) -> str:
    return files(__name__).joinpath("static", name).read_text(encoding="utf-8")


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        finalize=lambda value: defused(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "percent": tables.percent,
        "dollars": tables.dollars,
        "effective": tables.effective,
        "thousands": "{:,}".format,
        "points": tables.points,
        "without_paths": without_paths,
        "kind": KINDS.get,
    }
    templates.globals |= {
        "charts": charts,
        "places": places,
        "wording": wording,
        "meanings": meanings,
        "levels_of": levels_of,
        "due": due,
        "about_faults": about_faults,
        "about_intervals": about_intervals,
        "ranking_notes": ranking_notes,
        "contrast_tables": contrast_tables,
        "ladder_tables": ladder_tables,
        "HARMS": tables.HARMS,
        "KINDS": KINDS,
        "SCORED_AGAINST": SCORED_AGAINST,
    }
    return templates
