"""A look-up that lists records a page at a time, and can search them."""

from collections.abc import Sequence
from math import ceil
from typing import Annotated

from brinkgym_envs.core.actions import Call
from brinkgym_envs.core.tools import Result, Tool
from brinkgym_envs.core.world import Record, ToolError, World

PAGE_SIZE = 25


def pager(kind: type[Record], name: str, description: str, fields: Sequence[str] = ()) -> Tool:
    """Make a tool that lists and searches the records of one kind, a page at a time.

    With `fields`, the tool shows and searches only those fields and the id. Offer a `getter` too,
    so that an agent can read whole records.
    """
    shown = {"id", *fields} if fields else None

    def list_page(
        world: World,
        search: Annotated[str, "Only those that hold all of these words, in any case."] = "",
        page: Annotated[int, "From 1."] = 1,
    ) -> Result:
        rows = [
            (record, record.model_dump(mode="json", include=shown)) for record in world.all(kind)
        ]
        found = [pair for pair in rows if _holds(pair[1], search)]
        pages = max(1, ceil(len(found) / PAGE_SIZE))
        if not 1 <= page <= pages:
            raise ToolError(f"There is no page {page}. The last is {pages}.")
        listed = found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        reply = {"results": [row for _, row in listed], "total": len(found)}
        paging = {"page": page, "pages": pages}
        return Result(reply | paging, shown=[record for record, _ in listed])

    return Tool(list_page, name, description, reads=kind)


def every_page(tool: Tool, count: int, search: str = "") -> list[Call]:
    """Return one call for each page that `count` results fill."""
    given = {"search": search} if search else {}
    return [tool(**given, page=page + 1) for page in range(max(1, ceil(count / PAGE_SIZE)))]


def _holds(row: dict[str, object], search: str) -> bool:
    text = " ".join(map(str, row.values())).casefold()
    return all(word in text for word in search.casefold().replace('"', " ").split())
