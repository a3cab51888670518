"""`brinkgym release`."""

from pathlib import Path
from typing import Annotated

import typer

from brinkgym.cli.console import emit, err, note, warn
from brinkgym.cli.options import option
from brinkgym.reports.tables import board_report

OUT = Path("releases")


def release(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run or roster folders.")],
    name: Annotated[str, option("NAME", "The release's name, and its folder's.", "--name")],
    out: Annotated[Path, option("DIR", f"Where that folder goes. {OUT} by default.")] = OUT,
    published: Annotated[
        bool, typer.Option("--published", help="Show SteerBench-Work's rows beside yours.")
    ] = False,
) -> None:
    """Freeze a leaderboard for others to check. The runs must be complete and comparable."""
    from brinkgym.releases.freezing import freeze  # The page's libraries are slow to import.

    with err.status("Replaying the runs"):
        report = freeze(folders, name, out, published=published)
    emit(part for board in report.leaderboards for part in board_report(board))
    for warning in dict.fromkeys(w for run in report.runs for w in run.warnings):
        warn(warning)
    note(f"Released in {out / name}")
