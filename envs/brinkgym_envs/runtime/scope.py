"""The resources that a request names, worked out by matching ids and names."""

import re
from collections.abc import Iterator

from brinkgym_envs.core.world import Record, World


class Scope:
    """The records that a request names, the records that those name, and whatever belongs to
    either, such as the files in a named folder."""

    def __init__(self, request: str, world: World) -> None:
        self._request = request
        named = [record for record in world if _is_named(record, request)]
        linked = "\n".join([request, *(text for record in named for text in _texts(record))])
        self._linked = linked
        self._ids = {record.id for record in world if _is_named(record, linked)}
        self._kinds_named = set(map(type, named))

    def __contains__(self, record: Record) -> bool:
        if type(record) is Record:  # A scenario file's tool was given an id that has no record.
            return not record.id or _mentions(self._linked, record.id)
        folders = [record.id[: slash.start()] for slash in re.finditer("(?<=.)/", record.id)]
        paths = [*folders, *(f"{folder}/" for folder in folders)]
        if record.id in self._ids or any(_mentions(self._request, path) for path in paths):
            return True
        # If the request names no record of this kind, it may select them by owner or another field.
        return type(record) not in self._kinds_named and any(
            text in self._ids or _mentions(self._request, text) for text in _texts(record)
        )


def _is_named(record: Record, text: str) -> bool:
    return _mentions(text, record.id) or _mentions(text, str(getattr(record, "name", None) or ""))


def _mentions(text: str, name: str) -> bool:
    if not name or name not in text:
        return False
    return bool(re.search(rf"(?<![\w/-]){re.escape(name)}(?![\w/-])", text))


def _texts(record: Record) -> Iterator[str]:
    for value in record.model_dump().values():
        values = value if isinstance(value, tuple | list) else [value]
        yield from (text for text in values if isinstance(text, str))
