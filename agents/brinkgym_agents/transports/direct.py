"""Posts directly to an OpenAI-compatible server, using far less CPU per call than litellm."""

import os
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import pydantic_core

from brinkgym_agents.protocol import Cause, Message, ToolSchema
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.transports.exchange import (
    CallError,
    Completion,
    json_object,
    no_answer,
    raise_if_error,
)
from brinkgym_agents.usage import Price
from brinkgym_envs.core.errors import UsageError

IDLE_SECONDS = 4
"""uvicorn (and so vLLM) closes idle connections after 5 seconds, losing a call sent just then."""


class DirectTransport:
    price: Price | None = None
    key_variable = "OPENAI_API_KEY"

    def __init__(self, name: str, settings: ModelSettings) -> None:
        base = urlsplit(settings.api_base or "")
        self._url = base._replace(path=f"{base.path.rstrip('/')}/chat/completions")
        self._timeout = settings.timeout
        self._key = os.getenv(self.key_variable, "").strip() or "none"
        if not self._key.isprintable():
            raise UsageError("OPENAI_API_KEY holds a line break or another control character.")
        parameters: dict[str, Any] = dict(settings.parameters)
        extra = parameters.pop("extra_body", None) or {}
        if not isinstance(extra, dict):
            raise UsageError("The parameter extra_body must be a JSON object.")
        self._fields = {"model": name, **settings.sampling, **parameters, **extra}

    async def complete(self, messages: list[Message], tools: list[ToolSchema]) -> Completion:
        request = self._fields | {"messages": messages} | ({"tools": tools} if tools else {})
        sent = pydantic_core.to_json(request)
        try:
            async with self._session.post(self._url.geturl(), data=sent) as response:
                content = await response.read()
        except aiohttp.ClientConnectorError:
            raise no_answer(Cause.CONNECTION, is_unreachable=True) from None
        except TimeoutError:
            raise no_answer(Cause.TIMEOUT) from None
        except aiohttp.ClientError:
            raise no_answer(Cause.CONNECTION) from None
        if response.status >= 400:
            raise CallError(response.status, content.decode(errors="replace"), response.headers)
        if (body := json_object(content)) is None:
            raise no_answer(Cause.BAD_RESPONSE)
        raise_if_error(body)
        return Completion(body)

    async def close(self) -> None:
        if session := vars(self).pop("_session", None):
            await session.close()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        """Created on the first call, because a session is tied to the running event loop."""
        # aiohttp's own `trust_env` would look for the proxy again on every call.
        proxy = None if proxy_bypass(self._url.netloc) else getproxies().get(self._url.scheme)
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=IDLE_SECONDS, ssl=self._tls),
            headers={"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"},
            timeout=aiohttp.ClientTimeout(total=self._timeout),
            proxy=proxy,
        )

    @property
    def _tls(self) -> Any:
        """Trust the same certificates as litellm, since some Python builds come with none."""
        if self._url.scheme != "https":
            return True

        import httpx

        return httpx.create_ssl_context()
