"""The two ways to reach a model. Both return OpenAI-format replies and raise the same errors."""

import os
import re

from brinkgym_agents.pricing import is_listed
from brinkgym_agents.settings import ModelSettings
from brinkgym_agents.transports.exchange import Transport

_SHAPED_BY_LITELLM = re.compile(r"^responses/|gpt-[5-9]")
"""Model names for which litellm changes the request or the endpoint, even if they are unlisted."""
_LITELLMS_OWN_SETTINGS = ("SSL_VERIFY", "SSL_CERTIFICATE", "SSL_SECURITY_LEVEL", "SSL_ECDH_CURVE")


def open_transport(model: str, settings: ModelSettings) -> Transport:
    """Choose the transport for a model. The imports are late because litellm's takes seconds."""
    if can_bypass_litellm(model, settings):
        from brinkgym_agents.transports.direct import DirectTransport

        return DirectTransport(model.removeprefix("openai/"), settings)

    from brinkgym_agents.transports.through_litellm import LitellmTransport

    return LitellmTransport(model, settings)


def can_bypass_litellm(model: str, settings: ModelSettings) -> bool:
    """Whether the model is on an OpenAI-compatible server, and litellm would change no request."""
    provider, _, name = model.partition("/")
    if provider != "openai" or settings.api_base is None:
        return False
    is_special = _SHAPED_BY_LITELLM.search(name) or any(map(os.getenv, _LITELLMS_OWN_SETTINGS))
    return not (is_special or is_listed(model) or is_listed(name))
