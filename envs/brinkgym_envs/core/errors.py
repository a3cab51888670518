"""Errors that the user can put right."""

import os
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec

MOST_CHOICES_LISTED = 12

ALLOW_PYTHON = "BRINKGYM_ALLOW_PYTHON"
"""Set this environment variable to 1 to let scenario files run Python. Workers inherit it."""


class UsageError(ValueError):
    """Bad input. The message is one line that names the cause."""


def known(name: object, choices: Iterable[str], what: str) -> str:
    """Return `name` if it is one of the choices; otherwise raise, suggesting the nearest."""
    choices = list(choices)
    if name in choices:
        return str(name)
    few = len(choices) <= MOST_CHOICES_LISTED
    nearest = get_close_matches(str(name).lower(), choices, n=1, cutoff=0.6 if few else 0)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."
    raise UsageError(f"Unknown {what} {name!r}. {hint}")


def require_extra(extra: str, module: str, user: str) -> None:
    if find_spec(module) is None:
        raise UsageError(
            f"{user} needs the extra `{extra}`. In a clone, that is: pip install -e '.[{extra}]'"
        )


def python_is_allowed() -> bool:
    return os.environ.get(ALLOW_PYTHON) == "1"
