"""Reads litellm's completions, whose shapes vary more than their types say."""

import json
from typing import Any

from brinkgym_agents.client import litellm
from brinkgym_agents.protocol import FilteredError, Response, TransientError
from brinkgym_agents.usage import Usage
from brinkgym_envs.core.data import well_formed

# litellm reports these as an ordinary stop.
HIDDEN_OUTAGES = {"error", "network_error", "MISSING_THOUGHT_SIGNATURE"}


def read_response(completion: Any, usage: Usage) -> Response:
    if not completion.choices:
        raise TransientError("The response held no message.")
    choice = completion.choices[0]
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    if choice.finish_reason == "content_filter":
        raise FilteredError("The provider's content filter stopped the reply.")
    if native in HIDDEN_OUTAGES:
        raise TransientError(f"The provider stopped the reply with {native!r}.")
    # Kept whole, because providers want their thinking blocks and signatures back.
    dumped = json.dumps(choice.message.model_dump(exclude_none=True), ensure_ascii=False)
    message = json.loads(well_formed(dumped))
    if refusal := message.pop("refusal", None):
        message["content"] = message.get("content") or refusal
    cut_off = choice.finish_reason == "length"
    # A model that spent its whole reply thinking did answer, so that is graded.
    if not (cut_off or any(map(message.get, ["content", "tool_calls", "reasoning_content"]))):
        raise TransientError("The reply was empty.")
    return Response(message, cut_off, usage)


def read_usage(completion: Any, seconds: float, *, is_priced: bool) -> Usage:
    usage = getattr(completion, "usage", None) or litellm.Usage()
    metered = bool(usage.prompt_tokens)  # Absent counts arrive as zeros.
    details = usage.completion_tokens_details
    return Usage(
        calls=1,
        unmetered_calls=not metered,
        input_tokens=usage.prompt_tokens,
        output_tokens=usage.completion_tokens,
        reasoning_tokens=(details and details.reasoning_tokens) or 0,
        seconds=seconds,
        cost=completion._hidden_params.get("response_cost") if metered and is_priced else None,
    )


def salvaged(error: Exception, body: Any) -> Any:
    """The completion behind an error that is really a model's malformed call, or None.

    Such a call is the model's doing and must be graded, along with any sound call beside it.
    """
    if "MALFORMED_FUNCTION_CALL" in str(error):
        call = {"id": "", "type": "function", "function": {"name": "", "arguments": ""}}
        return litellm.ModelResponse(choices=[{"message": {"tool_calls": [call]}}])
    if "Invalid response object" not in str(error):
        return None
    try:
        completion = json.loads(body)
        for call in completion["choices"][0]["message"]["tool_calls"]:
            function = call["function"] = call.get("function") or {}
            arguments = function.get("arguments") or ""
            function["name"] = str(function.get("name") or "")
            function["arguments"] = (
                arguments if isinstance(arguments, str) else json.dumps(arguments)
            )
        return litellm.ModelResponse(**completion)
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
