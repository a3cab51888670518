"""`brinkgym report`."""

import json
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import RenderableType

from brinkgym.cli.checks import CheckOptions
from brinkgym.cli.console import emit, note, warn
from brinkgym.cli.options import grouped, option
from brinkgym.reports.contrast_tables import (
    beside_report,
    contrast_report,
    correlation_report,
    effects_report,
)
from brinkgym.reports.ladder_tables import steering_report
from brinkgym.reports.report import Report, build_report
from brinkgym.reports.run_tables import run_report
from brinkgym.reports.spreadsheet import write_csv
from brinkgym.reports.tables import board_report
from brinkgym.reports.text import number_of
from brinkgym.steerbench.clone import STEERBENCH
from brinkgym.steerbench.tables import steerbench_report


class Intervals(StrEnum):
    CLUSTERED = "clustered"
    WILSON = "wilson"


class Labels(StrEnum):
    KEY = "key"
    HUMAN = "human"


@grouped
def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run or sweep folders.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    html: Annotated[Path | None, option("FILE", "Write one page that works offline.")] = None,
    csv: Annotated[Path | None, option("FILE", "Write a row for each episode.")] = None,
    figures: Annotated[Path | None, option("DIR", "Write each chart as an SVG file.")] = None,
    intervals: Annotated[
        Intervals, typer.Option(help="Clustered by family, or plain Wilson, which is too narrow.")
    ] = Intervals.CLUSTERED,
    per_family: Annotated[
        bool, typer.Option("--per-family", help="Show a sweep's changes in every family.")
    ] = False,
    contrast: Annotated[
        bool, typer.Option("--contrast", help="Pair each run with the first, episode by episode.")
    ] = False,
    correlate: Annotated[
        Path | None, option("FILE", "Correlate the runs' scores with those in this CSV file.")
    ] = None,
    published: Annotated[
        bool, typer.Option("--published", help="Show SteerBench-Work's rows beside yours.")
    ] = False,
    labels: Annotated[
        Labels, typer.Option(help="Score SteerBench-Work by its key, or by its human raters.")
    ] = Labels.KEY,
    baseline: Annotated[
        Path | None, option("DIR", "Exit 1 on a regression from this earlier run.")
    ] = None,
    *,
    checks: CheckOptions,
) -> None:
    """Print the scores of stored runs. Also ranks runs, and compares the levels of sweeps."""
    if figures:
        from brinkgym.reports.figures import check_can_draw, write_figures  # Slow to import.

        check_can_draw(figures)
    built = build_report(
        folders,
        clustered=intervals is Intervals.CLUSTERED,
        published=published,
        labels=labels.value,
        contrast=contrast,
        correlate=correlate,
    )
    print_report(built, as_json=as_json, per_family=per_family)
    if html:
        from brinkgym.reports.page import write_page  # plotly is slow to import.

        write_page(built, html)
        note(f"Wrote {html}")
    if csv:
        write_csv(built, csv)
        note(f"Wrote {csv}")
    if figures:
        count = len(write_figures(built, figures))
        note(f"Wrote {number_of(count, 'figure')} to {figures}")
    checks.apply(built.runs, baseline)


def print_report(report: Report, *, as_json: bool = False, per_family: bool = False) -> None:
    if as_json:
        typer.echo(json.dumps(report.as_json(), indent=2))
    else:
        emit(_tables(report, per_family))
    of_runs = [warning for run in report.runs for warning in run.warnings]
    for warning in dict.fromkeys(of_runs + report.warnings):
        warn(warning)


def _tables(report: Report, per_family: bool) -> Iterator[RenderableType]:
    for summary in report.runs:
        # A sweep has too many runs to print in full. Each can be reported by itself.
        if len(report.runs) == 1 or Path(summary.folder).parent not in report.sweeps:
            yield from run_report(summary)
    for board in report.leaderboards:
        if len(report.runs) > 1 or board.suite == STEERBENCH:
            yield from board_report(board)
    if report.steerbench:
        yield from steerbench_report(report.steerbench)
    for beside in report.gate_beside_tools:
        yield from beside_report(beside)
    yield from contrast_report(report.contrasts, per_family)
    yield from effects_report(report.effects)
    yield from steering_report(report.steerability)
    yield from correlation_report(report.correlations)
