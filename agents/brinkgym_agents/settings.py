"""How a model is called. A setting left as None is not sent, since providers differ on defaults."""

from pydantic import Field, HttpUrl, JsonValue, ValidationError, field_validator
from pydantic_core import PydanticCustomError

from brinkgym_envs.core.data import Data


class ModelSettings(Data):
    api_base: str | None = None
    tool_format: str = "native"
    reasoning: str | None = None
    temperature: float | None = Field(None, ge=0, allow_inf_nan=False)
    max_tokens: int | None = Field(None, ge=1)
    timeout: float = Field(600, gt=0, allow_inf_nan=False)
    retries: int = Field(5, ge=0)
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    """Provider-specific request parameters, such as a thinking budget."""

    @property
    def sampling(self) -> dict[str, object]:
        """The sampling settings that are not None, keyed by their names in a request."""
        given = {
            "reasoning_effort": self.reasoning,
            "temperature": self.temperature,
            "max_tokens": self.max_tokens,
        }
        return {name: value for name, value in given.items() if value is not None}

    @field_validator("reasoning")
    @classmethod
    def _off_is_none(cls, effort: str | None) -> str | None:
        return "none" if effort == "off" else effort

    @field_validator("parameters")
    @classmethod
    def _in_order(cls, parameters: dict[str, JsonValue]) -> dict[str, JsonValue]:
        return dict(sorted(parameters.items()))

    @field_validator("api_base")
    @classmethod
    def _is_a_url(cls, address: str | None) -> str | None:
        if address is None:
            return None
        try:
            url = HttpUrl(address)
        except ValidationError:
            raise PydanticCustomError(
                "url", "must be a URL, like http://127.0.0.1:8000/v1"
            ) from None
        if url.username or url.password:
            # The HTTP client cannot send these beside the provider's own key.
            raise PydanticCustomError("url", "must hold no password; set the provider's API key")
        return address
