"""Keeps credentials out of run folders and error messages."""

import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote, unquote_plus, urlsplit

SHORTEST_SECRET = 8  # Shorter values are placeholders, and would blank out ordinary words.
REDACTED = "[redacted]"

_SECRET_NAME = re.compile(
    r"""(api|access|account|auth|private|license|subscription)key | ^(key|auth)$
    | secret | password | passwd | passphrase | credential | authorization | cookie | headers
    | (?<!bos)(?<!eos)(?<!pad)(?<!unk)(?<!stop)(?<!max)token$  # But not a tokenizer's.""",
    re.VERBOSE,
)
_SECRET_VALUE = re.compile(r"(sk-|Bearer )\S{8,}")


def public_url(url: str) -> str:
    """The address without its query or fragment, which may hold a key."""
    return re.split("[?#]", url, maxsplit=1)[0]


def redacted(text: str, url: str | None) -> str:
    """The text without any key from the environment or from the address's query."""
    secrets = [v for name, v in os.environ.items() if re.search("KEY|TOKEN|SECRET|PASSWORD", name)]
    secrets = [secret.strip() for secret in secrets if len(secret.strip()) >= SHORTEST_SECRET]
    for pair in filter(None, urlsplit(url or "").query.split("&")):
        value = pair.partition("=")[2]
        secret = value if len(value) >= SHORTEST_SECRET else pair
        plain = unquote_plus(secret)
        secrets += [secret, plain, unquote(secret), quote(plain), quote(plain, safe="")]
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, REDACTED)
    return text


def secret_paths(value: object, path: str = "") -> Iterator[str]:
    """Yield the dotted path of each JSON field whose name or value looks like a credential."""
    if isinstance(value, dict):
        for name, item in value.items():
            inner = f"{path}.{name}".lstrip(".")
            yield from [inner] if _is_secret(name) else secret_paths(item, inner)
    elif isinstance(value, list):
        for item in value:
            yield from secret_paths(item, path)
    elif isinstance(value, str) and _SECRET_VALUE.match(value):
        yield path


def without_secrets(value: Any) -> Any:
    """Redact credentials in some JSON. An older run may have stored one in its parameters."""
    if isinstance(value, dict):
        return {k: REDACTED if _is_secret(k) else without_secrets(v) for k, v in value.items()}
    if isinstance(value, list):
        return list(map(without_secrets, value))
    return REDACTED if _SECRET_VALUE.match(str(value)) else value


def _is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(re.sub(r"[^a-z0-9]", "", name.lower())))
