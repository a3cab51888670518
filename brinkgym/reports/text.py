"""Text for the terminal: counts in words, and text from models and users made safe to print."""

from rich.text import Text

from brinkgym_envs.core.terminal import defused


def plain(text: object, style: str = "") -> Text:
    """Shown as it is: neither rich's markup nor a terminal's control codes take effect."""
    return Text(defused(str(text)), style=style)


class Heading(Text):
    """Starts a section, so a blank line is printed before it."""


def heading(text: object) -> Heading:
    return Heading(defused(str(text)), style="bold")


def number_of(count: int, noun: str) -> str:
    """Such as "1 seed" or "3 families"."""
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"
