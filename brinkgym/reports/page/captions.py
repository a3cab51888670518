"""The text that lets a chart be read on its own: its title, axis labels, legend and note."""

import re
from collections.abc import Sequence
from typing import Any

from brinkgym.reports.page import wording
from brinkgym.reports.page.boards import Board
from brinkgym.reports.page.names import without_paths
from brinkgym_envs.presentation.axes import DEFAULTS

LONGEST_FILE_NAME = 80


def caption(
    file: str,
    title: str,
    note: str,
    *,
    across: str = "",
    down: str = "",
    key: Sequence[tuple[str, str | None]] = (),
) -> dict[str, Any]:
    """`across` and `down` label the x and y axes.

    `key` is the legend, as (text, colour) pairs. A colour is the name of a variable in page.css.
    """
    return {
        "file": "-".join(re.findall("[a-z0-9]+", file.lower()))[:LONGEST_FILE_NAME],
        "title": without_paths(title),
        "note": note,
        "across": across,
        "down": down,
        "key": [{"text": text, "colour": colour} for text, colour in key],
    }


def setting(board: Board) -> str:
    """Describe the suite that was played, and any non-default levels that run names leave out."""
    defaults = [f"{axis}={level}" for axis, level in DEFAULTS.items()]
    levels = ", ".join(level for level in board.usual_levels if level not in defaults)
    said = f"{wording.board_name(board)}: {wording.extent(board)}."
    return without_paths(said + f" Unless a name says otherwise: {levels}." * bool(levels))
