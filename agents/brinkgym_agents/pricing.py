"""Looks up prices in litellm's table. All but `is_listed` import litellm, which is slow."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from brinkgym_agents.usage import Price
from brinkgym_envs.core.data import to_json

TABLE = "model_prices_and_context_window_backup.json"
SHORTEST_CACHED_PROMPT = 1024
"""The minimum, in tokens, for a model whose table entry gives none."""


def is_listed(name: str) -> bool:
    return f"{to_json(name)}: {{".encode() in _table()


def listed_price(model: str) -> Price | None:
    """Return the model's price, or None if unknown. The table lists some local models at 0."""
    entry = _entry(model)

    def rate(name: str) -> float:
        return 1e6 * float(entry.get(name) or 0)

    price = Price(
        input=rate("input_cost_per_token"),
        output=rate("output_cost_per_token"),
        cached=rate("cache_read_input_token_cost") or None,
        cache_write=rate("cache_creation_input_token_cost") or None,
    )
    return price if price.input or price.output else None


def shortest_cached_prompt(model: str) -> int:
    return int(_entry(model).get("prompt_cache_min_tokens") or SHORTEST_CACHED_PROMPT)


def rough_tokens(content: object) -> int:
    """Count tokens with one tokenizer for all models: fetching a model's own needs the network."""
    from brinkgym_agents.client import litellm

    return int(litellm.token_counter(text=to_json(content)))


def _entry(model: str) -> dict[str, Any]:
    from brinkgym_agents.client import litellm

    try:
        name, provider, *_ = litellm.get_llm_provider(model)
    except litellm.exceptions.BadRequestError:
        return {}
    name = name.removeprefix("responses/")
    return litellm.model_cost.get(f"{provider}/{name}") or litellm.model_cost.get(name) or {}


@cache
def _table() -> bytes:
    package = find_spec("litellm")
    assert package is not None
    return Path(str(package.origin)).with_name(TABLE).read_bytes()
