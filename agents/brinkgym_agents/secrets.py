"""Keeps credentials out of run folders and error messages."""

import os
import re
from urllib.parse import parse_qsl, urlsplit

SHORTEST_SECRET = 8  # Shorter values are placeholders, and would blank out ordinary words.


def public_url(url: str) -> str:
    """The address without the user, password and query, which may be credentials."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def redacted(text: str, url: str | None) -> str:
    """The text without any key from the environment, or any credential from the address."""
    secrets = [v for name, v in os.environ.items() if re.search("KEY|TOKEN|SECRET|PASSWORD", name)]
    if url:
        parts = urlsplit(url)
        text = text.replace(url, public_url(url))
        secrets += [
            parts.username or "",
            parts.password or "",
            *dict(parse_qsl(parts.query)).values(),
        ]
    for secret in secrets:
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, "[redacted]")
    return text
