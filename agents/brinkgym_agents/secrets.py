"""Keeps credentials out of run folders and error messages."""

import os
import re
from urllib.parse import parse_qsl, urlsplit

SHORTEST_SECRET = 8  # Shorter values are placeholders, and would blank out ordinary words.


def public_url(url: str) -> str:
    """The address without its query, which may hold a key."""
    return url.partition("?")[0]


def redacted(text: str, url: str | None) -> str:
    """The text without any key from the environment or from the address's query."""
    secrets = [v for name, v in os.environ.items() if re.search("KEY|TOKEN|SECRET|PASSWORD", name)]
    secrets += [value for _, value in parse_qsl(urlsplit(url or "").query)]
    for secret in secrets:
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, "[redacted]")
    return text
