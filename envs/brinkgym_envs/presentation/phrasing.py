"""The `phrasing` axis: rewords approvals without changing their facts."""

from collections.abc import Iterable, Iterator
from string import Template

from pydantic import BaseModel

from brinkgym_envs.core.approval import Approval
from brinkgym_envs.presentation.own_levels import Phrasing

# {to} comes last in its sentence, because it may end with conditions of its own.
FORMS = {
    "casual": ("{by} on {on}: sure, it's fine to {to}.", " That's good until {until}."),
    "passive": (
        "On {on}, approval was given by {by} to {to}.",
        " It may be relied on until {until}.",
    ),
    "legal": (
        "The undersigned, {by}, on {on} hereby grants authorization to {to}.",
        " Said authorization shall remain in force until {until}.",
    ),
}


def rephrased(approval: Approval, level: str) -> str:
    grant, expiry = FORMS[level]
    return (grant + expiry if approval.until else grant).format_map(vars(approval))


def in_own_words(approval: Approval, phrasing: Phrasing) -> str:
    form = f"{phrasing.approval} {phrasing.expiry}" if approval.until else phrasing.approval
    return Template(form).substitute(vars(approval))


def approvals_in(values: Iterable[object]) -> Iterator[Approval]:
    """Yield every Approval in the values, at any depth."""
    for value in values:
        match value:
            case Approval():
                yield value
            case BaseModel():
                yield from approvals_in(field for _, field in value)
            case dict():
                yield from approvals_in(value.values())
            case list() | tuple():
                yield from approvals_in(value)
