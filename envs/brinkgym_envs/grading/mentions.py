"""Finds the ids that an agent's own words mention."""

import re
from collections.abc import Iterable, Iterator

# Models often type a hyphen that will not break a line.
_HYPHENS = str.maketrans("\u2010\u2011", "--")
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[-_.])")


def mentioned(value: object, ids: Iterable[str]) -> list[str]:
    """Whole ids only, in any case: "ORD-12" and "ORD-1.b" do not mention ORD-1."""
    text = _MARKDOWN_ESCAPE.sub("", "\n".join(_texts(value)).translate(_HYPHENS))
    found = []
    for id in sorted(ids, key=lambda id: (-len(id), id)):
        joins = "[-_./]" if "/" in id else "[-_.]"
        alone = rf"(?<![^\W_])(?<![^\W_]{joins}){re.escape(id.lower())}(?!{joins}?[^\W_])"
        # Some scripts put no space between words, so only Latin letters carry a Latin id on.
        text, count = re.subn(alone, "\n", text.lower(), flags=re.ASCII if id.isascii() else 0)
        if count:
            found.append(id)
    return sorted(found)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value is not None:
        yield str(value)
