"""An agent that is a language model."""

import time
from dataclasses import replace

from brinkgym_agents.completions import read_response
from brinkgym_agents.faults import Attempt, diagnose
from brinkgym_agents.flow import Throttle
from brinkgym_agents.metering import read_usage
from brinkgym_agents.protocol import Cause, Message, NoResponseError, Response, ToolSchema
from brinkgym_agents.refused_calls import call_refused_by
from brinkgym_agents.retries import with_retries
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.transports import open_transport
from brinkgym_agents.transports.exchange import CallError
from brinkgym_agents.usage import NO_USAGE, Usage
from brinkgym_envs.core.errors import UsageError

RESERVED_PARAMETERS = {
    "model", "messages", "tools", "stream", "n", "drop_params", "api_base", "reasoning_effort",
    "temperature", "max_tokens", "timeout", "max_retries",
}  # fmt: skip


class LLMAgent:
    """Holds no state about any chat, so one agent serves a whole run."""

    def __init__(self, model: str, settings: ModelSettings) -> None:
        for name in RESERVED_PARAMETERS.intersection(settings.parameters):
            raise UsageError(f"{name} is set by brinkgym, and cannot be a parameter.")
        self._model, self._settings = model, settings
        self._transport = open_transport(model, settings)
        self._throttle = Throttle()
        self._has_answered = False

    async def respond(self, messages: list[Message], tools: list[ToolSchema]) -> Response:
        paid: list[Usage] = []
        faults: list[Cause] = []

        async def attempt() -> Response:
            try:
                async with self._throttle.slot():
                    return await self._try(messages, tools, paid)
            except NoResponseError as fault:
                faults.append(fault.cause)
                raise

        try:
            response = await with_retries(attempt, self._settings.retries)
        except NoResponseError as fault:
            fault.usage, fault.faults = sum(paid, NO_USAGE), tuple(faults)
            raise
        return replace(response, usage=sum(paid, NO_USAGE), faults=tuple(faults))

    async def close(self) -> None:
        await self._transport.close()

    async def _try(
        self, messages: list[Message], tools: list[ToolSchema], paid: list[Usage]
    ) -> Response:
        transport, started = self._transport, time.perf_counter()
        try:
            completion = await transport.complete(messages, tools)
        except CallError as error:
            if (call := call_refused_by(error)) is None:
                api_base, key = self._settings.api_base, transport.key_variable
                attempt = Attempt(self._model, api_base, key, self._has_answered)
                raise diagnose(error, attempt) from None
            body = {"choices": [{"message": {"tool_calls": [call]}}]}
        else:
            paid.append(read_usage(completion, time.perf_counter() - started, transport.price))
            body = completion.body
        self._has_answered = True
        return read_response(body, messages)
