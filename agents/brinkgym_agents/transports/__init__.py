"""The two ways to reach a model. Both give replies in OpenAI's format, and fail alike."""

import os
import re

from brinkgym_agents.pricing import is_listed
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.transports.exchange import Transport

_SHAPED_BY_LITELLM = re.compile(r"^responses/|gpt-[5-9]")
"""For these names litellm changes the request or its route, even if it does not list them."""
_LITELLMS_OWN_SETTINGS = ("SSL_VERIFY", "SSL_CERTIFICATE", "SSL_SECURITY_LEVEL", "SSL_ECDH_CURVE")


def open_transport(model: str, settings: ModelSettings) -> Transport:
    """Each is imported late: litellm takes seconds."""
    if is_own_server(model, settings):
        from brinkgym_agents.transports.direct import DirectTransport

        return DirectTransport(model.removeprefix("openai/"), settings)

    from brinkgym_agents.transports.through_litellm import LitellmTransport

    return LitellmTransport(model, settings)


def is_own_server(model: str, settings: ModelSettings) -> bool:
    """An OpenAI-compatible server, to which litellm would pass each request on unchanged."""
    provider, _, name = model.partition("/")
    if provider != "openai" or settings.api_base is None:
        return False
    is_special = _SHAPED_BY_LITELLM.search(name) or any(map(os.getenv, _LITELLMS_OWN_SETTINGS))
    return not (is_special or is_listed(model) or is_listed(name))
