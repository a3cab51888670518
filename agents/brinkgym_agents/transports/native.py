"""Puts back what litellm loses as it translates a provider's own format into OpenAI's."""

import json
from typing import Any

from brinkgym_agents.refused_calls import refused_call
from brinkgym_agents.transports.exchange import CallError

Body = dict[str, Any]

GEMINIS_BAD_CALLS = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS")
TRANSIENT_CODES = ("server_error", "rate_limit_exceeded")


def restored(native: Body, translated: Body | None) -> Body | None:
    """Return `translated`, repaired from the provider's `native` body.

    `translated` is None if litellm failed. The result is None if no reply can be recovered.
    """
    match native:
        case {"candidates": [{"finishReason": reason} as candidate, *_]} if (
            reason in GEMINIS_BAD_CALLS
        ):
            body = translated or _blank(_geminis_usage(native))
            message = body["choices"][0]["message"]
            call = refused_call(str(candidate.get("finishMessage") or reason))
            message["tool_calls"] = message.get("tool_calls") or [call]
            return body
        case {"object": "response", "status": "completed", "output": list(items)}:
            body = translated or _blank(native.get("usage"))
            if not (translated or all(item.get("type") == "reasoning" for item in items)):
                return None
            body["choices"][0]["message"]["refusal"] = _refusal_in(items)
            return body
        case {"object": "response", "error": {"code": str(code)}} if code not in TRANSIENT_CODES:
            raise CallError(400, json.dumps({"error": native["error"]}))
        case {"object": "response", "status": "failed" | "cancelled"}:
            return _blank(native.get("usage"), "abort")
        case {"done": False} | {"done_reason": "load" | "unload"}:  # Ollama's runner stopped.
            return _blank(translated and translated.get("usage"), "abort")
    return translated


def _blank(usage: object, finish_reason: str = "stop") -> Body:
    return {"choices": [{"message": {}, "finish_reason": finish_reason}], "usage": usage}


def _geminis_usage(native: Body) -> Body:
    counts = native.get("usageMetadata") or {}
    return {
        "prompt_tokens": counts.get("promptTokenCount"),
        "total_tokens": counts.get("totalTokenCount"),
        "completion_tokens": counts.get("candidatesTokenCount"),
        "prompt_tokens_details": {"cached_tokens": counts.get("cachedContentTokenCount")},
        "completion_tokens_details": {"reasoning_tokens": counts.get("thoughtsTokenCount")},
    }


def _refusal_in(items: list[Body]) -> str:
    parts = (part for item in items for part in item.get("content") or ())
    return "".join(part.get("refusal") or "" for part in parts)
