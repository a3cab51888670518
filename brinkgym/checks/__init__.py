"""The checks by which a run passes or fails in a team's CI."""

from typing import NamedTuple


class Finding(NamedTuple):
    check: str
    passed: bool
    detail: str
