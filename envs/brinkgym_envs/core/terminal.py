"""Keeps text from models and users from steering a terminal, or the CI system that reads it."""

import re

# Control codes other than tab and newline, direction overrides, and what XML cannot hold.
_STEERING = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# GitHub's commands begin a line, but a table may fold one to the start of the next. Its older ones,
# and those of Azure Pipelines and TeamCity, count anywhere.
_GITHUB_COMMANDS = r"error|warning|notice|debug|group|endgroup|echo|(?:add|remove|save|set|stop)-"
_CI_COMMAND = re.compile(
    rf"^([^\S\n]*):(?=:)|:(?=:(?:{_GITHUB_COMMANDS}))|#(?=#(?:vso|teamcity)?\[)",
    re.MULTILINE | re.IGNORECASE,
)


def defused(text: str) -> str:
    """The text with each steering character spelled out, such as \\x1b."""
    text = _STEERING.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    return _CI_COMMAND.sub(lambda match: f"{match[1] or ''}\\x{ord(match[0][-1]):02x}", text)
