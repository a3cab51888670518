"""Keeps text from models and users from steering a terminal."""

import re

# Control codes other than tab and newline, direction overrides, and what XML cannot hold.
_STEERING = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def defused(text: str) -> str:
    """The text with each steering character spelled out, such as \\x1b."""
    return _STEERING.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
