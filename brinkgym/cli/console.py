"""Where the commands write, and how they exit."""

from collections.abc import Iterable
from enum import IntEnum

from rich.console import Console, RenderableType

from brinkgym.reports.printing import print_parts
from brinkgym.reports.text import plain

out = Console(highlight=False)
err = Console(stderr=True, highlight=False)


class Exit(IntEnum):
    FAILED_CHECK = 1
    BAD_USAGE = 2
    INCOMPLETE = 3


def emit(parts: Iterable[RenderableType]) -> None:
    print_parts(out, parts)


def note(message: str, style: str = "") -> None:
    err.print(plain(" ".join(message.splitlines()), style), soft_wrap=True)


def warn(message: str) -> None:
    note(f"Warning: {message}", "yellow")


def complain(message: str) -> None:
    note(f"Error: {message}", "red")
