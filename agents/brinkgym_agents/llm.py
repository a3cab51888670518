"""An agent that is a language model, reached through litellm."""

import os
import time
from collections.abc import Iterable
from typing import Any

from brinkgym_agents.client import litellm
from brinkgym_agents.completions import read_response, read_usage, salvaged
from brinkgym_agents.faults import Exchange, diagnose
from brinkgym_agents.flow import Pacer, Throttle
from brinkgym_agents.pricing import listed_price
from brinkgym_agents.protocol import Message, NoResponseError, Response, ToolSchema
from brinkgym_agents.retries import attempts
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.usage import NO_USAGE
from brinkgym_envs.core.errors import UsageError


class LLMAgent:
    """Holds no state about any chat, so one agent serves a whole run."""

    def __init__(self, model: str, settings: ModelSettings) -> None:
        self._model = model
        self._settings = settings
        self._is_priced = listed_price(model) is not None
        self._throttle, self._pacer = Throttle(), Pacer()
        self._has_answered = False
        options: dict[str, Any] = {
            "api_base": settings.api_base,
            "reasoning_effort": settings.reasoning,
            "temperature": settings.temperature,
            "max_tokens": settings.max_tokens,
            "timeout": settings.timeout,
            "max_retries": 0,  # Its retries would multiply ours, and they ignore Retry-After.
        }
        if settings.api_base and model.startswith("openai/") and not os.getenv("OPENAI_API_KEY"):
            options["api_key"] = "none"  # The client insists on a key; a local server needs none.
        if settings.api_base and not self._is_priced:
            # Searching for a price that it lacks is a quarter of litellm's work on each call.
            # Any price ends that but 0, which it looks into. The cost that results is never read.
            options |= {"input_cost_per_token": 1, "output_cost_per_token": 1}
        _check_parameters(settings.parameters, taken=options)
        self._options = {name: value for name, value in options.items() if value is not None}
        self._options |= settings.parameters

    async def respond(self, messages: list[Message], tools: list[ToolSchema]) -> Response:
        usage = NO_USAGE
        try:
            async for attempt in attempts(self._settings.retries):
                with attempt:
                    async with self._throttle.slot(), self._pacer.turn():
                        started = time.perf_counter()
                        completion = await self._complete(messages, tools)
                        seconds = time.perf_counter() - started
                    usage += read_usage(completion, seconds, is_priced=self._is_priced)
                    response = read_response(completion, usage)
        except NoResponseError as error:
            error.usage = usage
            raise
        return response

    async def close(self) -> None:
        await litellm.close_litellm_async_clients()  # type: ignore[attr-defined, no-untyped-call]

    async def _complete(self, messages: list[Message], tools: list[ToolSchema]) -> Any:
        wire: dict[str, Any] = {}
        try:
            completion = await litellm.acompletion(
                self._model, messages, tools=tools or None, logger_fn=wire.update, **self._options
            )
        except Exception as error:  # litellm also lets plain exceptions through.
            completion = salvaged(error, wire.get("original_response"))
            if completion is None:
                exchange = Exchange(self._model, self._settings.api_base, self._has_answered)
                raise diagnose(error, exchange) from error
        self._has_answered = True
        return completion


def _check_parameters(names: Iterable[str], taken: Iterable[str]) -> None:
    """litellm's own options could drop a setting, retry, or call another model."""
    ours = {*taken, "model", "messages", "tools", "stream", "n", "drop_params"}
    for name in names:
        if name in ours or name in litellm.types.utils.all_litellm_params:
            raise UsageError(f"{name} is set by brinkgym or litellm, and cannot be a parameter.")
