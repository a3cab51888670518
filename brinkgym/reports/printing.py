"""Lays out headings, tables and text for the width of a console."""

import sys
from collections.abc import Iterable

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from brinkgym.reports.text import Heading


def print_parts(console: Console, parts: Iterable[RenderableType]) -> None:
    """Text is left for the terminal to wrap, so that it can be searched and copied whole."""
    is_spaced = True
    for part in parts:
        if isinstance(part, Table | Heading) and not is_spaced:
            console.line()
        if isinstance(part, Table) and _natural_width(console, part) > console.width:
            part.padding = 0  # Narrow the gaps between columns before any cell has to wrap.
        console.print(part, soft_wrap=isinstance(part, Text))
        if is_spaced := isinstance(part, Table):
            console.line()


def _natural_width(console: Console, table: Table) -> int:
    return console.measure(table, options=console.options.update_width(sys.maxsize)).maximum
