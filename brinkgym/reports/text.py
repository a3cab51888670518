"""Text for the terminal: counts in words, and text from models and users made safe to print."""

from textwrap import fill

from rich.text import Text

from brinkgym_envs.core.terminal import defused


def plain(text: object, style: str = "") -> Text:
    """Shown as it is: neither rich's markup nor a terminal's control codes take effect."""
    return Text(defused(str(text)), style=style)


class Heading(Text):
    """Starts a section, so a blank line is printed before it."""


def heading(text: object) -> Heading:
    return Heading(defused(str(text)), style="bold")


def paragraph(text: str) -> Text:
    """A note that is built from parts, and so cannot be broken into lines by hand."""
    return plain(fill(text, width=80))


def number_of(count: int, noun: str) -> str:
    """Such as "1 seed" or "3 families"."""
    return f"{count:,} {noun_for(count, noun)}"


def noun_for(count: int, noun: str) -> str:
    if count == 1:
        return noun
    return f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
