"""Separates a model's thinking from its answer, where a server leaves both in the text."""

import re

_NAMES = "think|thinking|seed:think|budget:thinking"
_MARKS = re.compile(
    rf"""(?P<opens> <(?:{_NAMES})> | \[THINK\] )
    | (?P<closes> </(?:{_NAMES})> | \[/THINK\] )
    | <tool_call> (?:(?!<tool_call>).)*? </tool_call>  # A tag in a call's arguments is only text.
    """,
    re.VERBOSE | re.DOTALL,
)


def split_thinking(text: str) -> tuple[str, str]:
    """Return (thinking, answer).

    The opening tag may be missing because the chat template wrote it, and the closing tag because a
    token limit cut the reply.
    """
    thought, said, start, is_open = "", "", 0, False
    for mark in _MARKS.finditer(text):
        if mark["closes"]:
            thought, start, is_open = thought + text[start : mark.start()], mark.end(), False
        elif mark["opens"] and not is_open and _begins_a_line(text, start, mark.start()):
            said, start, is_open = said + text[start : mark.start()], mark.end(), True
    if is_open:
        return thought + text[start:], said.strip()
    return thought, (said + text[start:]).strip() if start else text


def _begins_a_line(text: str, start: int, position: int) -> bool:
    """Whether the tag starts a line. A tag in mid-sentence is only being mentioned."""
    return not text[max(start, text.rfind("\n", start, position)) : position].strip()
