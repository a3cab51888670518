"""Finds the records that a call to a scenario file's tool reaches."""

from collections.abc import Sequence
from typing import Any

from brinkgym_envs.core.world import Record, ToolError
from brinkgym_envs.grading.match import number_in, value_at, whole
from brinkgym_envs.grading.mentions import text_of
from brinkgym_envs.scenarios.files.format.tools import Behaviour, Paging
from brinkgym_envs.scenarios.files.templates import as_text, filled, listed, slots

PAGE_FACTS = ("total", "has_more", "next")
"""The paging values that a tool's `returns` can use, as in $total."""


def key_parts(part: Behaviour) -> list[str]:
    """List the arguments in a composite `resource` such as $repo#$number. Empty if plain."""
    return list(slots(part.resource))


def named_by(part: Behaviour, arguments: dict[str, Any]) -> Any:
    """The id or ids that a call gives, or None."""
    if key_parts(part):
        return filled(part.resource, arguments)
    named = value_at(arguments, part.resource) if part.resource else None
    if named == [] and any(value_at(arguments, path) is not None for path in part.filter):
        return None  # Models fill in every argument, so an empty list means "use the filter".
    return named


def reached(part: Behaviour, records: Sequence[Record], arguments: dict[str, Any]) -> list[Record]:
    """Return the records that a call reaches. An unknown id gives a bare `Record`, for grading."""
    if (named := named_by(part, arguments)) is None:
        return [record for record in records if _fits(part, record, arguments)]
    by_id = {r.id: r for r in records if not part.not_found or _fits(part, r, arguments)}
    return [by_id.get(id) or Record(id=id) for id in dict.fromkeys(map(as_text, listed(named)))]


def page_of(
    paging: Paging, records: list[Record], arguments: dict[str, Any]
) -> tuple[list[Record], dict[str, Any]]:
    """Return the requested page of records, and the values of `PAGE_FACTS`."""

    def count(path: str | None) -> int:
        return max(0, int(number_in(value_at(arguments, path or "")) or 0))

    size, page = count(paging.size) or paging.default or len(records), count(paging.page) or 1
    start = count(paging.offset) + (page - 1) * size
    if last := value_at(arguments, paging.after or ""):
        ids = [record.id for record in records]
        if as_text(last) not in ids:
            raise ToolError(f"{paging.after}: {last!r} is not in this list.")
        start = ids.index(as_text(last)) + 1
    end, following = start + size, None
    if end < len(records):
        following = page + 1 if paging.page else end if paging.offset else records[end - 1].id
    facts = (len(records), following is not None, following)
    return records[start:end], dict(zip(PAGE_FACTS, facts, strict=True))


def _fits(part: Behaviour, record: Record, arguments: dict[str, Any]) -> bool:
    fields = record.model_dump(mode="json") if part.filter or part.search else {}
    for path, field in part.filter.items():
        wanted = value_at(arguments, path)
        if wanted is not None and not _folded(wanted) & _folded(fields.get(field)):
            return False
    for path, searched in part.search.items():
        text = text_of([fields.get(field) for field in searched or fields]).casefold()
        words = text_of(value_at(arguments, path)).casefold().replace('"', " ").split()
        # A qualifier such as "state:open" matches on its value, "open".
        if not all(word in text or word.partition(":")[2] in text.split() for word in words):
            return False
    return True


def _folded(value: Any) -> set[str]:
    return {as_text(whole(item)).casefold() for item in listed(value)}
