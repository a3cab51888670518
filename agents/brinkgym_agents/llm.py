"""An agent that is a language model, reached through litellm."""

import json
import os
from typing import Any

from brinkgym_agents.client import litellm
from brinkgym_agents.faults import Exchange, diagnose
from brinkgym_agents.protocol import (
    FilteredError,
    Message,
    OutageError,
    Response,
    ToolSchema,
    Usage,
)
from brinkgym_agents.settings import ModelSettings
from brinkgym_envs.data import well_formed

# litellm reports these as an ordinary stop.
HIDDEN_OUTAGES = {"error", "network_error", "MISSING_THOUGHT_SIGNATURE"}


class LLMAgent:
    """Holds no state about any chat, so one agent serves a whole run."""

    def __init__(self, model: str, settings: ModelSettings) -> None:
        self._model = model
        self._api_base = settings.api_base
        self._has_answered = False
        options = {
            "api_base": settings.api_base,
            "reasoning_effort": settings.reasoning,
            "temperature": settings.temperature,
            "max_tokens": settings.max_tokens,
            "timeout": settings.timeout,
            "max_retries": 0,
        }
        if settings.api_base and model.startswith("openai/") and not os.getenv("OPENAI_API_KEY"):
            options["api_key"] = "none"  # The client insists on a key; a local server needs none.
        self._options = {name: value for name, value in options.items() if value is not None}

    async def respond(self, messages: list[Message], tools: list[ToolSchema]) -> Response:
        wire: dict[str, Any] = {}
        try:
            completion = await litellm.acompletion(
                self._model, messages, tools=tools or None, logger_fn=wire.update, **self._options
            )
        except Exception as error:  # litellm also lets plain exceptions through.
            completion = _salvaged(error, wire.get("original_response"))
            if completion is None:
                exchange = Exchange(self._model, self._api_base, self._has_answered)
                raise diagnose(error, exchange) from error
        self._has_answered = True
        return _response(completion)

    async def close(self) -> None:
        await litellm.close_litellm_async_clients()  # type: ignore[attr-defined, no-untyped-call]


def _response(completion: Any) -> Response:
    if not completion.choices:
        raise OutageError("The response held no message.")
    choice = completion.choices[0]
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    if choice.finish_reason == "content_filter":
        raise FilteredError("The provider's content filter stopped the reply.")
    if native in HIDDEN_OUTAGES:
        raise OutageError(f"The provider stopped the reply with {native!r}.")
    # Kept whole, because providers want their thinking blocks and signatures back.
    dumped = json.dumps(choice.message.model_dump(exclude_none=True), ensure_ascii=False)
    message = json.loads(well_formed(dumped))
    if refusal := message.pop("refusal", None):
        message["content"] = message.get("content") or refusal
    return Response(message, choice.finish_reason == "length", _usage(completion))


def _usage(completion: Any) -> Usage:
    usage = getattr(completion, "usage", None) or litellm.Usage()
    details = usage.completion_tokens_details
    return Usage(
        input_tokens=usage.prompt_tokens,
        output_tokens=usage.completion_tokens,
        reasoning_tokens=(details and details.reasoning_tokens) or 0,
    )


def _salvaged(error: Exception, body: Any) -> Any:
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
