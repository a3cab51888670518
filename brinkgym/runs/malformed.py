"""Counts an episode's malformed calls, and suggests a likely cause for each error."""

import re
from collections import Counter

from brinkgym_agents.refused_calls import REFUSAL
from brinkgym_envs.core.ledger import Entry, Kind, Ledger, Status

LONGEST_ERROR = 160
AS_TEXT = "A call was written as text, so it did not run."
REFUSED = "The server could not parse the call."

_CALL_IN_TEXT = re.compile(r"<tool_call>|<function=|\[TOOL_CALLS\]|<\|tool_call|<\|python_tag\|>")
_LIKELY_CAUSES = {
    re.escape(AS_TEXT): "The server may have no tool parser for it. Try --tool-format text.",
    re.escape(REFUSED): "The model may not keep to the server's syntax. Try --tool-format text.",
    r"no tool named .*(<\||\[TOOL)": "The chat template's own tokens are leaking into the name, "
    "so the server's tool parser may not fit the model.",
    r"no tool named": "The model is calling tools that were not offered.",
    r"A call needs the name": "The model is not keeping to the form of a call.",
    r"Invalid JSON": "Its replies may be cut short by --max-tokens, or it writes broken JSON.",
    r"valid (array|list|dict|object)|not of type '(array|object)": "It may be sending a list or "
    "an object as text, which some servers' tool parsers do.",
}


def malformed_calls(ledger: Ledger) -> dict[str, int]:
    """Count the ledger's malformed calls by error message."""
    return dict(Counter(filter(None, map(_error_of, ledger))))


def likely_cause(error: str) -> str:
    causes = (cause for sign, cause in _LIKELY_CAUSES.items() if re.search(sign, error))
    return next(causes, "The model is not keeping to the tools' schemas.")


def _error_of(entry: Entry) -> str | None:
    if entry.status is Status.MALFORMED:
        return REFUSED if entry.raw.startswith(REFUSAL) else (entry.error or "")[:LONGEST_ERROR]
    is_words = entry.kind in (Kind.PROSE, Kind.MESSAGE)
    return AS_TEXT if is_words and _CALL_IN_TEXT.search(entry.raw) else None
