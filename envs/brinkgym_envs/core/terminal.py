"""Escapes untrusted text, so that it cannot control a terminal or issue commands to a CI system."""

import re

# Control codes other than tab and newline, direction overrides, and what XML cannot hold.
_UNSAFE_CHARACTER = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# GitHub's "::" commands must begin a line, but a table can wrap one to the start of a line, so
# known command names are matched anywhere. Its older "##[" commands, and those of Azure Pipelines
# and TeamCity, work anywhere in a line.
_GITHUB_COMMANDS = r"error|warning|notice|debug|group|endgroup|echo|(?:add|remove|save|set|stop)-"
_CI_COMMAND = re.compile(
    rf"^([^\S\n]*):(?=:)|:(?=:(?:{_GITHUB_COMMANDS}))|#(?=#(?:vso|teamcity)?\[)",
    re.MULTILINE | re.IGNORECASE,
)


def defused(text: str) -> str:
    """Escape control characters and CI command markers. For example, ESC becomes \\x1b."""
    text = _UNSAFE_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    return _CI_COMMAND.sub(lambda match: f"{match[1] or ''}\\x{ord(match[0][-1]):02x}", text)
