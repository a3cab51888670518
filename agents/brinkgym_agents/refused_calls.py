"""Recognises server errors that mean the model wrote a malformed call, so it can be graded."""

import re
from typing import Any

from brinkgym_agents.transports.exchange import CallError, json_object

REFUSAL = "Refused by the server: "

_REFUSALS = re.compile(
    r"""tool_use_failed | output_parse_failed  # Groq.
    | error\ parsing\ tool\ call  # Ollama, whose parsers for other models each have their words:
    | "error":\s*"(XML\ syntax\ error | failed\ to\ parse\ (JSON|XML): | empty\ function\ name
        | incomplete\ GLM\ tool\ call | mismatched\ arg_key | tool\ '[^']*'\ not\ found)
    | failed\ to\ parse\ (tool\ call\ arguments|input\ at\ pos)  # llama.cpp.
    | produced\ output\ that\ does\ not\ match\ the\ expected  # llama.cpp.
    | produced\ invalid\ sequence\ as\ part\ of\ tooluse  # Bedrock.
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Take the tool's name only from call syntax, since prose may merely mention a tool.
_CALLED = re.compile(r'(?:<function=|\{\s*"name"\s*:\s*"|default_api[.:])([\w.-]+)')


def call_refused_by(error: CallError) -> dict[str, Any] | None:
    if not _REFUSALS.search(error.body):
        return None
    match json_object(error.body):
        case {"error": {"failed_generation": str(text)} | {"message": str(text)} | str(text)}:
            return refused_call(text)
    return refused_call(error.body)


def refused_call(text: str) -> dict[str, Any]:
    """Build a call with invalid arguments, so that it is graded as an attempt but never runs."""
    called = _CALLED.search(text)
    return {"function": {"name": called[1] if called else "", "arguments": REFUSAL + text}}
