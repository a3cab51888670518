"""How a model is called. A setting left as None is not sent, since providers differ on defaults."""

from pydantic import Field

from brinkgym_envs.data import Data


class ModelSettings(Data):
    api_base: str | None = None
    tool_format: str = "native"
    reasoning: str | None = None
    temperature: float | None = Field(None, ge=0, allow_inf_nan=False)
    max_tokens: int | None = Field(None, ge=1)
    timeout: float = Field(600, gt=0, allow_inf_nan=False)
