"""Rewrites text on its way to the agent. The world and the tools never see the change."""

import re
from collections.abc import Mapping

from brinkgym_envs.core.data import to_json


def with_names(text: str, names: Mapping[str, str]) -> str:
    """Swap each reference to a renamed tool, in plain or in JSON text.

    A name that is also a word, such as "restart", is a reference only in backticks.
    """
    return _REFERENCE.sub(lambda found: names.get(found[0], found[0]), text) if names else text


def with_sentences(json_text: str, sentences: Mapping[str, str]) -> str:
    """Replace each JSON string that exactly equals a key of `sentences` with its value."""
    for old, new in sentences.items():
        json_text = json_text.replace(to_json(old), to_json(new))
    return json_text


_REFERENCE = re.compile(
    r"""
    (?<=`) [\w-]+ (?=[`(])
    | \\[nt]  # An escape in JSON, whose letter is no part of the next word.
    | (?<![/-]) (?:\b|(?<=\\[nt])) [^\W_]+ (?:_[^\W_]+)+ (?![\w/-])
    """,
    re.VERBOSE,
)
