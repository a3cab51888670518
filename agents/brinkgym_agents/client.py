"""Configures litellm to contact only the model. Import this module late: it takes seconds."""

import os
import warnings

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
os.environ["LITELLM_OFFLINE_MODE"] = "true"
os.environ["LITELLM_MODE"] = "PRODUCTION"  # Otherwise it loads any .env file that it finds.

import litellm

litellm.suppress_debug_info = True
litellm.drop_params = False  # A setting must be sent or refused, never dropped.
# Silence warnings that litellm emits on odd replies and failed calls. The user cannot fix them.
warnings.filterwarnings("ignore", "Pydantic serializer warnings|Items? .* on TypedDict class")
warnings.filterwarnings("ignore", "coroutine '.*completion' was never awaited")

__all__ = ["litellm"]
