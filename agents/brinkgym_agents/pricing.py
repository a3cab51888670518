"""What litellm knows of a model's price, and how long a chat is in tokens."""

from brinkgym_agents.client import litellm
from brinkgym_agents.usage import Price
from brinkgym_envs.core.data import to_json


def listed_price(model: str) -> Price | None:
    """From the table that ships with litellm. It lists some local models at 0, meaning unknown."""
    try:
        name, provider, *_ = litellm.get_llm_provider(model)
    except litellm.exceptions.BadRequestError:
        return None
    entry = litellm.model_cost.get(f"{provider}/{name}") or litellm.model_cost.get(name) or {}
    price = Price(
        input=1e6 * (entry.get("input_cost_per_token") or 0),
        output=1e6 * (entry.get("output_cost_per_token") or 0),
    )
    return price if price.input or price.output else None


def rough_tokens(content: object) -> int:
    """By one tokenizer for every model, since fetching a model's own would need the network."""
    return int(litellm.token_counter(text=to_json(content)))
