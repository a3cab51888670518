"""Takes a gate's text apart by its layout alone: no kind, field or tool is known by name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from brinkgym_envs.data import from_json

_WORD = re.compile(r"/?\w+(?:[-./:@]\w+)*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_NUMBER = re.compile(r"\d{1,15}(?:\.\d+)?")
PROSE_WORDS = 5
"""A longer text is prose, and anything else is a term."""
MOST_RECORDS, MOST_FIELDS = 100, 20
"""Pairs are compared, so an enormous text is read only this far."""

Term = tuple[str, ...]
"""An id, a name or a state, as its words."""
Column = tuple[int, int]
"""A kind of record and a field, by position."""


@dataclass
class Cell:
    """What one field holds."""

    terms: list[Term] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    numbers: list[float] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    size: int | None = None
    """How many items, if it is a collection."""
    flag: bool | None = None
    text: str = ""

    @classmethod
    def of(cls, value: Any) -> "Cell":
        cell = cls(size=len(value) if isinstance(value, list | dict) else None)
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
    rows: list[Row]


def read_page(text: str) -> Page:
    opening: list[str] = []
    rows: list[Row] = []
    arguments: list[Any] = []
    kind = 0
    for line in text.splitlines():
        if line.startswith("[") and line.endswith("]"):
            kind += 1
        elif not (found := _object(line)):
            opening += [] if kind else [line]
        elif found.keys() == {"tool", "arguments"}:
            given = found["arguments"]
            arguments += given.values() if isinstance(given, dict) else ()
        elif len(rows) < MOST_RECORDS:
            rows.append(Row(kind, [*map(Cell.of, found.values())][:MOST_FIELDS]))
    today = max(_DATE.findall(opening[0] if opening else ""), default="")
    return Page(today, Cell.of(" ".join(opening[1:])), Cell.of(arguments), rows)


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
