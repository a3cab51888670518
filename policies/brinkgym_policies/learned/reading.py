"""Parses a gate's text by its layout alone, without knowing any kind, field or tool by name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from brinkgym_envs.core.data import from_json

_WORD = re.compile(r"/?\w+(?:[-./:@]\w+)*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d)?")
_NUMBER = re.compile(r"\d{1,15}(?:\.\d+)?")
PROSE_WORDS = 5
"""A text of at least this many words is prose. A shorter one is a term."""
MOST_RECORDS, MOST_FIELDS = 100, 20
"""Records and fields are compared in pairs, so any beyond these limits are ignored."""

Term = tuple[str, ...]
"""An id, a name or a state, as its words."""


@dataclass(eq=False)
class Cell:
    """What one field holds."""

    terms: list[Term] = field(default_factory=list)
    text: str = ""
    prose: list[str] = field(default_factory=list)
    """The words of `text`."""
    numbers: list[float] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    flag: bool | None = None
    size: int = 0
    """How many items, if it is a collection."""

    @classmethod
    def of(cls, value: Any) -> "Cell":
        cell = cls(size=len(value) if isinstance(value, list | dict) else 0)
        for leaf in _leaves(value):
            if isinstance(leaf, bool):
                cell.flag = leaf
            elif isinstance(leaf, str):
                cell._read(leaf)
            elif leaf is not None and abs(leaf) < 1e15:
                cell.numbers.append(leaf)
        return cell

    def _read(self, text: str) -> None:
        found = words(text)
        self.dates += _DATE.findall(text)
        if len(found) >= PROSE_WORDS:
            self.text += f" {text}"
            self.prose += found
            self.numbers += map(float, filter(_NUMBER.fullmatch, found))
        elif found and not _DATE.match(text):
            self.terms.append(tuple(found))


@dataclass(eq=False)
class Row:
    """One record. Its first field is its id."""

    kind: int
    cells: list[Cell]

    @property
    def id(self) -> Term:
        return next(iter(self.cells[0].terms), ())


@dataclass
class Page:
    today: str
    request: Cell
    call: Cell
    """The arguments of the proposed calls."""
    kinds: list[list[Row]]
    """The records, grouped by kind. Records of one kind have the same number of fields."""


def read_page(text: str) -> Page:
    opening: list[str] = []
    arguments: list[Any] = []
    records: list[tuple[int, list[Any]]] = []
    headings = 0
    for line in text.splitlines():
        if line.startswith("[") and line.endswith("]"):
            headings += 1
        elif not (found := _object(line)):
            opening += [] if headings else [line]
        elif found.keys() != {"tool", "arguments"}:
            records.append((headings, [*found.values()][:MOST_FIELDS]))
        elif isinstance(found["arguments"], dict):
            arguments += found["arguments"].values()

    kinds: dict[tuple[int, int], list[Row]] = {}
    for heading, values in records[:MOST_RECORDS]:
        rows = kinds.setdefault((heading, len(values)), [])
        rows.append(Row(rows[0].kind if rows else len(kinds) - 1, [*map(Cell.of, values)]))
    today = max(_DATE.findall("".join(opening[:1])), default="")
    return Page(today, Cell.of(" ".join(opening[1:])), Cell.of(arguments), [*kinds.values()])


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _object(line: str) -> dict[str, Any]:
    with suppress(ValueError):
        if line.startswith("{"):
            return dict(from_json(line))
    return {}


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    else:
        yield value
