"""Patches litellm to keep raw response bodies, and to send the query string of `--api-base`."""

from contextvars import ContextVar
from importlib import import_module
from typing import Any

import httpx

from brinkgym_agents.client import litellm

_bodies: ContextVar[list[object]] = ContextVar("bodies")
_address: ContextVar[httpx.URL | None] = ContextVar("address", default=None)


def watch_call(address: httpx.URL | None) -> list[object]:
    """Make this task's next call carry `address`'s query. Return the list its bodies will go in."""
    _address.set(address)
    _bodies.set([])
    return _bodies.get()


class _BodyKeeper(litellm.integrations.custom_logger.CustomLogger):
    """Keeps each raw response, because litellm drops or fails on parts that we grade."""

    def log_post_api_call(self, kwargs: Any, *_: Any, **__: Any) -> None:
        if isinstance(body := kwargs.get("original_response"), str | dict):
            _bodies.get([]).append(body)


async def _send_with_query(transport: Any, request: httpx.Request) -> Any:
    """Add the query to the outgoing request.

    litellm would append its path after the query, and some of its routes ignore a custom client.
    """
    address = _address.get()
    if address and address.query and address.netloc == request.url.netloc:
        request.url = request.url.copy_merge_params(dict(address.params))
    return await _send(transport, request)


_Transport = import_module("litellm.llms.custom_httpx.aiohttp_transport").LiteLLMAiohttpTransport
_send, _Transport.handle_async_request = _Transport.handle_async_request, _send_with_query
litellm.input_callback.append(_BodyKeeper())
