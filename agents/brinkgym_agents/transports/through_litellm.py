"""Reaches any provider through litellm."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import aiohttp
import httpx

from brinkgym_agents.client import litellm
from brinkgym_agents.flow import Pacer
from brinkgym_agents.pricing import listed_price
from brinkgym_agents.protocol import Cause, Message, ToolSchema
from brinkgym_agents.secrets import public_url, redacted
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.transports.exchange import (
    CallError,
    Completion,
    json_object,
    no_answer,
    raise_if_error,
)
from brinkgym_agents.transports.hooks import watch_call
from brinkgym_agents.transports.native import restored
from brinkgym_envs.core.errors import UsageError


class LitellmTransport:
    def __init__(self, model: str, settings: ModelSettings) -> None:
        self._model, self._settings = model, settings
        self.price = listed_price(model)
        self._pacer = Pacer()
        for name in settings.parameters:
            # These could drop a setting, retry, or call another model.
            if name in litellm.types.utils.all_litellm_params:
                raise UsageError(f"{name} is litellm's own option, and cannot be a parameter.")
        self._options: dict[str, Any] = {
            "timeout": settings.timeout,
            "max_retries": 0,  # litellm's retries would multiply ours, and ignore Retry-After.
            **settings.sampling,
            **settings.parameters,
        }
        self._address: httpx.URL | None = None
        if settings.api_base:
            self._aim_at(settings.api_base)

    @property
    def key_variable(self) -> str:
        return _key_variable(self._model)

    def _aim_at(self, api_base: str) -> None:
        self._options["api_base"] = api_base
        # For all but Azure, litellm would add its path after the query.
        if not self._model.startswith("azure"):
            self._options["api_base"] = public_url(api_base)
            self._address = httpx.URL(api_base)
        if self._model.startswith("openai/") and not os.getenv("OPENAI_API_KEY"):
            self._options["api_key"] = "none"  # The client insists on one.
        provider = self._model.partition("/")[0]
        if provider in ("ollama", "ollama_chat"):
            # Register the model, or litellm would look it up at Ollama's default address.
            listing = {"litellm_provider": provider, "supports_function_calling": True}
            litellm.model_cost.setdefault(self._model, listing | {"mode": "chat"})
        if self.price is None:
            # Searching for a missing price is a quarter of litellm's work on each call. Any price
            # but 0 stops the search. We never read the resulting cost.
            self._options |= {"input_cost_per_token": 1, "output_cost_per_token": 1}

    async def complete(self, messages: list[Message], tools: list[ToolSchema]) -> Completion:
        options = self._options | self._caching(messages, tools)
        bodies = watch_call(self._address)
        try:
            async with self._pacer.turn():
                reply = await litellm.acompletion(
                    self._model, messages, tools=tools or None, **options
                )
        except Exception as error:  # litellm also lets plain exceptions through.
            if _error_response(error) or not bodies:
                raise self._failure(error) from error
            return Completion(_body_of(bodies[-1], None))
        body = _body_of(bodies[-1] if bodies else {}, reply.model_dump(exclude_none=True))
        cost = reply._hidden_params.get("response_cost") if self.price else None
        usage = getattr(reply, "usage", None)
        return Completion(body, cost, usage.completion_tokens if usage else 0)

    async def close(self) -> None:
        await litellm.close_litellm_async_clients()  # type: ignore[attr-defined, no-untyped-call]

    def _caching(self, messages: list[Message], tools: list[ToolSchema]) -> dict[str, Any]:
        """Return options that turn on prompt caching for Claude, which caches only when asked."""
        if not self._caches_on_request:
            return {}
        points: list[dict[str, object]] = [{"location": "message", "role": "system"}]
        # Storing costs extra, so skip the last message of what may be a gate's only call.
        if tools or messages[2:]:
            points.append({"location": "message", "index": -1})
        return {"cache_control_injection_points": points}

    @cached_property
    def _caches_on_request(self) -> bool:
        is_users_choice = any(
            name.startswith("cache_control") for name in self._settings.parameters
        )
        if is_users_choice or self._model.startswith("openai/"):
            return False
        is_claude = "claude" in self._model and self.price and self.price.cached
        return self._model.startswith("anthropic/") or bool(is_claude)

    def _failure(self, error: Exception) -> CallError | UsageError:
        """Convert a litellm error. Its class alone cannot tell a missing key from no connection."""
        said = redacted(str(error), self._settings.api_base)
        said = re.split(r"\nTraceback| To drop", said)[0].strip()  # Advice for litellm's users.
        causes = list(_causes(error))
        if response := _error_response(error):
            failure = CallError(response.status_code, response.text, response.headers)
        elif advice := _setup_advice(self._model, error, said):
            return UsageError(advice)
        elif any(isinstance(c, httpx.ConnectError | httpx.ConnectTimeout) for c in causes):
            return no_answer(Cause.CONNECTION, is_unreachable=True)
        elif isinstance(error, litellm.exceptions.Timeout):
            return no_answer(Cause.TIMEOUT)
        elif any(isinstance(c, httpx.TransportError | aiohttp.ClientError) for c in causes):
            return no_answer(Cause.CONNECTION)
        elif "Empty or invalid response" in said:
            return no_answer(Cause.BAD_RESPONSE)
        else:
            headers = getattr(error, "litellm_response_headers", None)
            failure = CallError(getattr(error, "status_code", None) or 500, said, headers)
        # For these two causes, litellm recognises more providers' messages than we do.
        if isinstance(error, litellm.exceptions.ContextWindowExceededError):
            failure.cause = Cause.CONTEXT_OVERFLOW
        elif isinstance(error, litellm.exceptions.ContentPolicyViolationError):
            failure.cause = Cause.CONTENT_FILTER
        return failure


def _body_of(as_it_came: object, translated: dict[str, Any] | None) -> dict[str, Any]:
    native = json_object(as_it_came) or {}
    if "choices" in native:
        raise_if_error(native)
        return native
    if (body := restored(native, translated)) is None:
        raise_if_error(native)
        raise no_answer(Cause.BAD_RESPONSE)
    return body


def _setup_advice(model: str, error: Exception, said: str) -> str | None:
    if "LLM Provider NOT provided" in said:
        return (
            f"litellm knows no provider for {model!r}. Write PROVIDER/MODEL; for an "
            f"OpenAI-compatible server, 'openai/{model}' with --api-base."
        )
    if re.search(r"missing.{0,20}(api key|credentials)", said, re.IGNORECASE):
        return f"There is no API key for {model}. Set {_key_variable(model)}."
    if isinstance(error, litellm.exceptions.UnsupportedParamsError):
        return (
            f"{model} does not support a setting. Leave it out or, if it is tools, use "
            f"--tool-format text. ({said})"
        )
    return None


def _key_variable(model: str) -> str:
    return f"{litellm.get_llm_provider(model)[1].upper()}_API_KEY"


def _error_response(error: Exception) -> Any:
    """Find the server's real HTTP error response. litellm's are made up, and lack error codes."""
    for cause in _causes(error):
        is_real = not type(cause).__module__.startswith("litellm.") or isinstance(
            cause, httpx.HTTPStatusError
        )
        response: Any = getattr(cause, "response", None)
        if is_real and getattr(response, "is_closed", False) and response.status_code >= 400:
            return response
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
