"""Sorts what litellm raises: the user's set-up, a content filter, or an outage.

litellm's classes alone do not tell them apart. A missing key and a refused connection both arrive
as InternalServerError, so the chain of causes is read too.
"""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

import httpx

from brinkgym_agents.client import litellm
from brinkgym_agents.protocol import FilteredError, NoResponseError, OutageError, TransientError
from brinkgym_agents.secrets import public_url, redacted
from brinkgym_envs.core.errors import UsageError

LONGEST_DETAIL = 300
RETRIED_CLIENT_ERRORS = (408, 409, 429)
UNREACHABLE = (httpx.ConnectError, httpx.ConnectTimeout)
OVERLOADED = (429, 503, 529)


@dataclass(frozen=True)
class Exchange:
    """The call that failed."""

    model: str
    api_base: str | None
    model_has_answered: bool


def diagnose(error: Exception, exchange: Exchange) -> UsageError | NoResponseError:
    detail = redacted(str(error), exchange.api_base).strip().partition("\n")[0][:LONGEST_DETAIL]
    coded_as_filtered = re.search(r'"code": *"content_(filter|policy_violation)"', _body(error))
    if coded_as_filtered or isinstance(error, litellm.exceptions.ContentPolicyViolationError):
        return FilteredError(detail)
    if advice := _setup_advice(error, detail, exchange):
        return UsageError(advice)
    status = getattr(error, "status_code", None) or 500
    if 400 <= status < 500 and status not in RETRIED_CLIENT_ERRORS:
        return OutageError(detail)
    return TransientError(detail, _retry_after(error), rate_limited=status in OVERLOADED)


def _retry_after(error: Exception) -> float:
    """Seconds. The header holds either those or a date."""
    headers = httpx.Headers(getattr(error, "litellm_response_headers", None))
    asked = headers.get("retry-after", "0")
    try:
        is_number = re.fullmatch(r"[\d.]+", asked)
        return (
            float(asked)
            if is_number
            else max(0, parsedate_to_datetime(asked).timestamp() - time.time())
        )
    except ValueError:
        return 0


def _setup_advice(error: Exception, detail: str, exchange: Exchange) -> str | None:
    model, status = exchange.model, getattr(error, "status_code", None)
    if "LLM Provider NOT provided" in detail:
        return (
            f"litellm knows no provider for {model!r}. Write PROVIDER/MODEL; for an "
            f"OpenAI-compatible server, 'openai/{model}' with --api-base."
        )
    if re.search(r"missing.{0,20}(api key|credentials)", detail, re.IGNORECASE):
        return f"There is no API key for {model}. Set {_key_variable(model)}."
    if status in (401, 402, 403):
        return f"{model} refused the credentials. Check {_key_variable(model)}. ({detail})"
    if status == 429 and "insufficient_quota" in _body(error):
        return f"The account behind {_key_variable(model)} is out of credit. ({detail})"
    if isinstance(error, litellm.exceptions.UnsupportedParamsError):
        return (
            f"{model} does not support a setting. Leave it out or, if it is tools, use "
            f"--tool-format text. ({detail.partition(' To drop')[0]})"
        )
    # Once the model has answered, the set-up works, and these concern one episode only.
    too_long = isinstance(error, litellm.exceptions.ContextWindowExceededError)
    if exchange.model_has_answered or too_long:
        return None
    if any(isinstance(cause, UNREACHABLE) for cause in _causes(error)):
        where = public_url(exchange.api_base) if exchange.api_base else f"the provider of {model}"
        return f"Cannot reach {where}. Check that it is up, and that --api-base is right."
    if status in (404, 405):
        return f"{model} was not found. Check its name, and the path in --api-base. ({detail})"
    if status in (400, 422):
        return f"{model} rejected the request. Check the settings and --tool-format. ({detail})"
    return None


def _key_variable(model: str) -> str:
    return f"{litellm.get_llm_provider(model)[1].upper()}_API_KEY"


def _body(error: Exception) -> str:
    """The provider's own response, whose error codes litellm's message leaves out."""
    responses = (getattr(cause, "response", None) for cause in _causes(error))
    return "".join(r.text for r in responses if isinstance(r, httpx.Response) and r.is_closed)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
