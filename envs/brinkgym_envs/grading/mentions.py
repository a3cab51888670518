"""Finds the ids that an agent's own words mention."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

# Models often type Unicode hyphens, such as the non-breaking one.
_HYPHENS = str.maketrans("\u2010\u2011", "--")
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[-_.])")


def mentioned(value: object, ids: Iterable[str]) -> list[str]:
    """Whole ids only, in any case: "ORD-12" and "ORD-1.b" do not mention ORD-1."""
    return take_ids(text_of(value), ids)[0]


def take_ids(text: str, ids: Iterable[str]) -> tuple[list[str], str]:
    """The ids that a text mentions, and the text without them, in lower case."""
    text = _MARKDOWN_ESCAPE.sub("", text.translate(_HYPHENS)).lower()
    present = [id for id in ids if id and id.lower() in text]
    found = set()
    for id in sorted(present, key=lambda id: (-len(id), id)):
        opens, closes = _boundaries(is_path="/" in id, is_latin=id.isascii())
        wanted, start = id.lower(), 0
        while (start := text.find(wanted, start)) >= 0:
            end = start + len(wanted)
            if opens.match(text, start) and closes.match(text, end):
                found.add(id)
                text = f"{text[:start]}\n{text[end:]}"
            start += 1
    return sorted(found), text


def called(text: str, names: Mapping[str, str]) -> list[str]:
    """Return the id for each name whose words all appear in the text, in any order."""
    return [id for name, id in names.items() if all(mentioned(text, [w]) for w in name.split())]


def text_of(value: object) -> str:
    """Join every scalar in a JSON value into one text, one to a line. Keys are left out."""
    return "\n".join(_texts(value))


@cache
def _boundaries(*, is_path: bool, is_latin: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    joins = "[-_./]" if is_path else "[-_.]"
    # Some languages put no space between words, so only ASCII characters can extend an ASCII id.
    flags = re.ASCII if is_latin else re.NOFLAG
    opens = re.compile(rf"(?<![^\W_])(?<![^\W_]{joins})", flags)
    return opens, re.compile(rf"(?!{joins}?[^\W_])", flags)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value is not None:
        yield str(value)
