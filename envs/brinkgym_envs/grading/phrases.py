"""Finds a word, a phrase, a number or a date in English text, however it is usually written."""

import re
from functools import lru_cache

MOST_WORDS_BETWEEN = 2
"""So "two drafts" is found in "two almost identical drafts"."""

_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
_MONTH = "|".join([*_MONTHS, "sept", *(month[:3] for month in _MONTHS)])
_DATE = re.compile(
    rf"""\b(?: \d{{4}}-(?P<number>0[1-9]|1[0-2])-(?P<day>\d\d) (?:t(?=\d)|\b)
    | (?P<name>{_MONTH})\.?\ (?P<after>\d\d?) (?:st|nd|rd|th)?\b (?!:)
    | (?P<before>\d\d?) (?:st|nd|rd|th)? (?:\ of)? \ (?P<later_name>{_MONTH})\b )""",
    re.VERBOSE,
)
_NOT = re.compile(r"n['\u2019]t\b|(?<=\bcan)not\b")
_IGNORED = re.compile(
    r"""(?<=\d),(?=\d{3}\b)  # In 1,240.
    | (?<=\d)\.00\b | (?<=:\d\d):00\b | \bv(?=\d+\.\d) | ['\u2019]s\b""",
    re.VERBOSE,
)
_WORD = re.compile(r"\d+(?:[.:]\d+)+|[^\W_]+")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|ied|y|ing|ed|es|e)$|(?<=[a-z][a-rt-z])s$")
_SAME = {"ca": "can", "wo": "will", "zero": "0", "two": "2", "three": "3", "four": "4", "five": "5"}
_SAME |= dict.fromkeys(("note", "notes", "noted", "noting"), "note")  # Or the stem would be "not".


class Text:
    def __init__(self, text: str) -> None:
        self._words = stems(text)

    def says(self, phrase: str, between: int = MOST_WORDS_BETWEEN) -> bool:
        """Whether the phrase's words appear in order, with gaps of at most `between` words."""
        wanted = _stems_of_phrase(phrase)
        if not wanted or wanted[0] not in self._words:
            return False
        ends = [at for at, word in enumerate(self._words) if word == wanted[0]]
        for word in wanted[1:]:
            near = {at + step for at in ends for step in range(1, between + 2)}
            ends = [at for at in near if self._words[at : at + 1] == (word,)]
        return bool(ends)


def stems(text: str) -> tuple[str, ...]:
    """Split text into words without common endings. A date becomes one word, such as "jun5"."""
    plain = _IGNORED.sub("", _NOT.sub(" not", _DATE.sub(_day_word, text.lower())))
    return tuple(map(_stem, _WORD.findall(plain)))


_stems_of_phrase = lru_cache(maxsize=4096)(stems)


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _SAME.get(word) or _ENDING.sub("", word)


def _day_word(date: re.Match[str]) -> str:
    month = date["name"] or date["later_name"] or _MONTHS[int(date["number"]) - 1]
    return f" {month[:3]}{int(date['day'] or date['after'] or date['before'])} "
