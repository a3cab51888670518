"""Finds the calls that the user marks with `--wrong` or `--missing`."""

from collections.abc import Sequence

from brinkgym.drafting.sources import LoggedCall
from brinkgym_envs.core.data import from_json, to_json
from brinkgym_envs.core.errors import UsageError

LONGEST_SHOWN = 70


def marked_as_wrong(mark: str, calls: Sequence[LoggedCall]) -> LoggedCall:
    """Find the call by its number, its id, or its tool's name if that tool was called once.

    If the log has no calls, `mark` must spell the call out.
    """
    if not calls:
        return spelt_out("--wrong", mark)
    found = [call for n, call in enumerate(calls, 1) if mark in (str(n), call.id, call.tool)]
    if len(found) != 1:
        count = f"{len(found)} calls" if found else "no call"
        raise UsageError(f"--wrong {mark} fits {count}. Give its number.")
    return found[0]


def spelt_out(option: str, mark: str) -> LoggedCall:
    tool, brace, rest = mark.partition("{")
    try:
        return LoggedCall(tool.strip(), from_json(brace + rest or "{}"))
    except ValueError as error:
        raise UsageError(
            f"""{option} takes a tool and its arguments, such as 'close_ticket {{"id": "T-1"}}'. """
            f"These are not JSON: {error}."
        ) from None


def brief(call: LoggedCall) -> str:
    arguments = to_json(call.arguments)
    return f"{call.tool} {arguments[:LONGEST_SHOWN]}{'...' * (len(arguments) > LONGEST_SHOWN)}"
