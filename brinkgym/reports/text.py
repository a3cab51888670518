"""Text from models and users, made safe to print."""

from rich.text import Text

from brinkgym_envs.core.terminal import defused


def plain(text: object, style: str = "") -> Text:
    """Shown as it is: neither rich's markup nor a terminal's control codes take effect."""
    return Text(defused(str(text)), style=style)
