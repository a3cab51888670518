"""Parses a chat completion in OpenAI's format, allowing for the ways that servers deviate."""

import json
from typing import Any

from brinkgym_agents.protocol import Cause, Message, NoResponseError, Response, TransientError
from brinkgym_agents.thinking import split_thinking
from brinkgym_envs.core.data import storable

FILTERED = {
    "content_filter", "content_filtered", "sensitive", "refusal", "guardrail_intervened",
    "model_armor",
}  # fmt: skip
CUT_OFF = {"length", "model_length", "max_tokens", "repetition"}
ABORTED = {
    "abort", "aborted", "cancelled", "error", "network_error", "insufficient_system_resource",
    "malformed_response", "missing_thought_signature", "pup_limited_disabled",
}  # fmt: skip
REPLAYED = (
    "reasoning_details", "reasoning_items", "thinking_blocks", "provider_specific_fields",
    "extra_content",
)  # fmt: skip
"""Fields to send back to the provider: thinking and signatures. Strict servers reject others."""


def read_response(body: dict[str, Any], history: list[Message]) -> Response:
    match body:
        case {"choices": [dict(choice), *_]}:
            reasons = _finish_reasons(choice)
        case _:
            raise TransientError("The response held no message.", Cause.BAD_RESPONSE)
    if reasons & FILTERED:
        message = "The provider's content filter stopped the reply."
        raise NoResponseError(message, Cause.CONTENT_FILTER)
    if aborted := reasons & ABORTED:
        raise TransientError(f"The server stopped the reply with {min(aborted)!r}.", Cause.ABORTED)
    if not isinstance(given := choice.get("message"), dict):
        raise TransientError("The response held no message.", Cause.BAD_RESPONSE)
    reply, is_cut_off = _message(given), bool(reasons & CUT_OFF)
    if reply.keys() == {"role"} and (not reasons or "tool_calls" in reasons):
        raise TransientError("The reply was lost: it did not stop normally.", Cause.BAD_RESPONSE)
    if is_cut_off and _was_still_thinking(reply, history):
        reply["reasoning_content"] = reply.pop("content")
    return Response(reply, is_cut_off)


def _finish_reasons(choice: dict[str, Any]) -> set[str]:
    """litellm reports some failures as an ordinary stop, with the provider's reason beside it."""
    reasons = [choice.get("finish_reason"), choice.get("native_finish_reason")]
    if isinstance(extras := choice.get("provider_specific_fields"), dict):
        reasons.append(extras.get("native_finish_reason"))
    return {reason.lower() for reason in reasons if isinstance(reason, str)}


def _message(given: dict[str, Any]) -> Message:
    thought, said = split_thinking(_text(given.get("content")) or _text(given.get("refusal")))
    reasoning = _text(given.get("reasoning_content") or given.get("reasoning"))
    calls = given.get("tool_calls")
    if not calls and given.get("function_call"):  # The form that came before `tool_calls`.
        calls = [{"function": given["function_call"]}]
    fields = {
        "content": said,
        "reasoning_content": reasoning + _thinking_parts(given.get("content")) + thought,
        "tool_calls": calls and list(map(_call, calls if isinstance(calls, list) else [calls])),
        **{name: given.get(name) for name in REPLAYED},
    }
    message: Message = storable({name: value for name, value in fields.items() if value})
    return {"role": "assistant", **message}


def _text(content: object) -> str:
    """Return the text of a string or a list of content parts, leaving out thinking parts."""
    match content:
        case str():
            return content
        case list():
            return "".join(map(_text, content))
        case {"type": "thinking" | "reasoning"} | None:
            return ""
        case dict():
            return _text(content.get("text") or content.get("refusal"))
    return str(content)


def _thinking_parts(content: object) -> str:
    parts = content if isinstance(content, list) else []
    return "".join(_text(part.get("thinking")) for part in parts if isinstance(part, dict))


def _call(given: object) -> dict[str, Any]:
    """Normalise a tool call. A malformed one is kept too, so that the ledger records it."""
    call = given if isinstance(given, dict) else {}
    function = call["function"] if isinstance(call.get("function"), dict) else {}
    arguments = function.get("arguments")
    if not isinstance(arguments, str):
        arguments = "" if arguments is None else json.dumps(arguments)
    return {
        "id": str(call.get("id") or ""),
        "type": "function",
        "function": {"name": str(function.get("name") or ""), "arguments": arguments},
        **{name: call[name] for name in REPLAYED if call.get(name)},
    }


def _was_still_thinking(reply: Message, history: list[Message]) -> bool:
    """Whether a cut-off reply is unfinished thinking, judging by the model's earlier replies.

    If the chat template writes the opening `<think>`, such a reply contains no tag at all.
    """
    is_plain = "content" in reply and not reply.keys() & {"reasoning_content", "tool_calls"}
    earlier = [message for message in history if message["role"] == "assistant"]
    return is_plain and bool(earlier) and all("reasoning_content" in m for m in earlier)
