"""A report as one page that needs no network."""

from pathlib import Path

from jinja2 import Environment, PackageLoader

from brinkgym.reports.report import Report
from brinkgym.reports.tables import interval, percent


def write_page(report: Report, file: Path, title: str | None = None) -> None:
    templates = Environment(loader=PackageLoader(__name__), autoescape=True)
    page = templates.get_template("page.html").render(
        report=report, title=title or "brinkgym report", percent=percent, interval=interval
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(page.encode())
