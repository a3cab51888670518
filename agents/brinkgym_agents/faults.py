"""Classifies a failed model call as a set-up mistake, a temporary fault or a permanent fault."""

import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from brinkgym_agents.protocol import Cause, NoResponseError, TransientError
from brinkgym_agents.secrets import public_url, redacted
from brinkgym_agents.transports.exchange import CallError, json_object
from brinkgym_envs.core.data import well_formed
from brinkgym_envs.core.errors import UsageError

LONGEST_DETAIL = 4000
TRANSIENT_STATUSES = {408: Cause.TIMEOUT, 409: Cause.SERVER_ERROR} | dict.fromkeys(
    (429, 503, 529), Cause.RATE_LIMIT
)

_FILTERED = re.compile(
    r"content_filter|content_policy_violation|cyber_policy|flagged as potentially violating"
    r"|rejected as a result of our safety system|content management policy",
    re.IGNORECASE,
)
_OVERFLOWED = re.compile(
    r"context_length_exceeded|maximum (context|model|input) (length|limit)|prompt is too long"
    r"|(exceed\w*|longer than) (the |this )?(model's |available )?context|input (is )?too long"
    r"|exceeds the maximum number of tokens|context length of only|input tokens exceed"
    r"|tokens \+ `max_new_tokens` must be|current length is \d+ while limit",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(
    r"insufficient_quota|credit balance is too low|reached your specified .{0,20}usage limits"
)
_DAILY_QUOTA = re.compile(r"per[ _-]?day", re.IGNORECASE)
_BAD_KEY = re.compile(r"API key not valid|API_KEY_INVALID")
_RETRY_DELAY = re.compile(r"retryDelay\W+(\d+(?:\.\d+)?)s")


class RejectedError(UsageError):
    """The first request was rejected, which points to bad settings rather than to the episode."""


@dataclass(frozen=True)
class Attempt:
    """Context for diagnosing a failed call."""

    model: str
    api_base: str | None
    key_variable: str
    model_has_answered: bool


def diagnose(error: CallError, attempt: Attempt) -> UsageError | NoResponseError:
    detail = _detail(error, attempt.api_base)
    if advice := _account_advice(error, attempt):
        return UsageError(f"{advice} ({detail})")
    cause = _cause(error)
    if not attempt.model_has_answered:
        # Until the model has answered once, these errors point to the set-up, not the episode.
        model = attempt.model
        if error.is_unreachable:
            place = public_url(attempt.api_base) if attempt.api_base else f"the provider of {model}"
            advice = "Check that it is up, and that --api-base is right."
            return UsageError(f"Cannot reach {place}. {advice}")
        if error.status in (404, 405):
            advice = "Check its name, and the path in --api-base."
            return UsageError(f"{model} was not found. {advice} ({detail})")
        if cause is Cause.REJECTED and error.status in (400, 422):
            advice = "Check the settings and --tool-format."
            return RejectedError(f"{model} rejected the request. {advice} ({detail})")
    if cause in (Cause.REJECTED, Cause.CONTEXT_OVERFLOW, Cause.CONTENT_FILTER):
        return NoResponseError(detail, cause)
    return TransientError(detail, cause, _retry_after(error))


def _cause(error: CallError) -> Cause:
    if error.status in TRANSIENT_STATUSES:
        return TRANSIENT_STATUSES[error.status]
    if error.cause:
        return error.cause
    if _OVERFLOWED.search(error.body):
        return Cause.CONTEXT_OVERFLOW
    if error.status >= 500:
        return Cause.SERVER_ERROR
    return Cause.CONTENT_FILTER if _FILTERED.search(error.body) else Cause.REJECTED


def _account_advice(error: CallError, attempt: Attempt) -> str | None:
    """Return advice if the error is about credit, quota or the key: later calls would fail too."""
    model, key = attempt.model, attempt.key_variable
    if error.status == 402 or (error.status in (400, 429) and _NO_CREDIT.search(error.body)):
        return f"The account behind {key} is out of credit."
    if error.status == 429 and _DAILY_QUOTA.search(error.body):
        return f"The daily quota of {model} is used up."
    is_refused = error.status in (401, 403) and _cause(error) is Cause.REJECTED
    if is_refused or (error.status == 400 and _BAD_KEY.search(error.body)):
        return f"{model} refused the credentials. Check {key}."
    return None


def _detail(error: CallError, api_base: str | None) -> str:
    """The server's whole message, on one line."""
    match json_object(error.body):
        case {"error": {"message": str(said), **rest}} if not rest.get("metadata"):
            pass
        case {"error": str(said)}:
            pass
        case _:
            said = error.body
    words = " ".join(well_formed(redacted(said, api_base)).split())[:LONGEST_DETAIL]
    return f"HTTP {error.status}: {words}" if error.status else words


def _retry_after(error: CallError) -> float:
    """Return the seconds to wait, from Gemini's error body or Retry-After (seconds or a date)."""
    if delay := _RETRY_DELAY.search(error.body):
        return float(delay[1])
    asked = error.headers.get("retry-after", "0")
    try:
        if re.fullmatch(r"[\d.]+", asked):
            return float(asked)
        return max(0, parsedate_to_datetime(asked).timestamp() - time.time())
    except (ValueError, OverflowError):
        return 0
