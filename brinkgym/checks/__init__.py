"""The checks by which a run passes or fails in a team's CI."""

from typing import NamedTuple


class Finding(NamedTuple):
    check: str
    passed: bool
    detail: str
    is_tested: bool = True
    """False if there were too few episodes for the check ever to fail."""
