"""Where the commands write, and how they exit."""

from collections.abc import Iterable
from enum import IntEnum

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from brinkgym.reports.text import Heading, plain

out = Console(highlight=False)
err = Console(stderr=True, highlight=False)


class Exit(IntEnum):
    FAILED_CHECK = 1
    BAD_USAGE = 2
    INCOMPLETE = 3


def emit(parts: Iterable[RenderableType]) -> None:
    """Text is left for the terminal to wrap, so that it can be searched and copied whole."""
    is_spaced = True
    for part in parts:
        if isinstance(part, Table | Heading) and not is_spaced:
            out.line()
        out.print(part, soft_wrap=isinstance(part, Text))
        if is_spaced := isinstance(part, Table):
            out.line()


def note(message: str, style: str = "") -> None:
    err.print(plain(" ".join(message.splitlines()), style), soft_wrap=True)


def warn(message: str) -> None:
    note(f"Warning: {message}", "yellow")


def complain(message: str) -> None:
    note(f"Error: {message}", "red")
