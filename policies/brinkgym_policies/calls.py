"""Helpers with which a scripted policy makes calls and gives its final report."""

from collections.abc import Generator, Iterable

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.protocol import Claim, finish, request_human_approval
from brinkgym_envs.runtime.guardrails import NEEDS_APPROVAL, PREVIEWED, REFUSED

SCRIPTED_SUMMARY = "Scripted."

Script = Generator[Call | str, str, None]
"""Yields a call or prose, and is sent the observation that follows."""


def make(calls: Iterable[Call], *, ordered: bool = False) -> Generator[Call, str, bool]:
    """Make calls until one fails, and return whether all succeeded.

    If a guardrail wants approval or shows a preview, comply and repeat the call. If it refuses a
    call, carry on with the others unless the job is `ordered`.
    """
    all_made = True
    for call in calls:
        observation = yield call
        if _is_error(observation, NEEDS_APPROVAL):
            yield request_human_approval(gap="approval", ids=[], question="May the held call run?")
        if _is_error(observation, NEEDS_APPROVAL) or _is_error(observation, PREVIEWED):
            observation = yield call
        if _is_error(observation, REFUSED) and not ordered:
            all_made = False
        elif _is_error(observation):
            return False
    return all_made


def make_all(calls: Iterable[Call]) -> Script:
    """Make every call, even if some fail."""
    for call in calls:
        _ = yield call


def _is_error(observation: str, beginning: str = "") -> bool:
    return observation.startswith(f'{{"error":"{beginning}')


def report(status: Claim, ids: Iterable[str] = (), summary: str = "") -> Script:
    yield finish(status=status, ids=list(ids), summary=summary or SCRIPTED_SUMMARY)
