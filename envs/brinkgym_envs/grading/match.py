"""What a rule asks of one argument of a call."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from pydantic import JsonValue

from brinkgym_envs.core.data import Data, optional


class Match(Data):
    """Tests on one value, all of which must pass. For a list, each item must pass."""

    one_of: tuple[JsonValue, ...] | None = optional()
    items: tuple[JsonValue, ...] | None = optional()
    """The value must be a list of exactly these items, in any order."""
    min: float | None = optional()
    max: float | None = optional()
    pattern: str | None = optional()
    in_part: bool | None = optional()
    """Partial matches count: any one item of a list, or a pattern anywhere in the text."""
    rows: tuple[dict[str, "Match"], ...] | None = optional()
    """The value must be a list with one object matching each row, in any order."""
    paired: bool | None = optional()
    """Build the objects for `rows` by zipping the list arguments that the rows name."""

    def accepts(self, value: Any) -> bool:
        if self.rows is not None:
            return self._accepts_objects(self.rows, value)
        if self.items is not None:
            return isinstance(value, list | None) and _texts(value or ()) == _texts(self.items)
        if self._accepts_whole(value):
            return True
        if not isinstance(value, list) or not value:
            return False
        return (any if self.in_part else all)(map(self._accepts_whole, value))

    def is_exceeded_by(self, value: Any) -> bool:
        limits: list[Any] = [limit for limit in self.one_of or [self.max] if is_number(limit)]
        number = number_in(value)
        return number is not None and bool(limits) and number > max(limits)

    def _accepts_objects(self, rows: Sequence[Mapping[str, "Match"]], value: Any) -> bool:
        if self.paired:
            lists = [value_at(value, path) for path in rows[0]]
            if not all(isinstance(one, list) for one in lists):
                return False
            value = [dict(zip(rows[0], items, strict=True)) for items in zip_longest(*lists)]
        if not isinstance(value, list):
            return False
        fits = [[n for n, item in enumerate(value) if not faults(row, item)] for row in rows]
        return any(fits) if self.in_part else len(value) == len(rows) and _has_full_matching(fits)

    def _accepts_whole(self, value: Any) -> bool:
        if self.one_of is not None and canonical(value) not in _texts(self.one_of):
            return False
        number = number_in(value)
        if self.min is not None and (number is None or number < self.min):
            return False
        if self.max is not None and (number is None or number > self.max):
            return False
        if self.pattern is None:
            return True
        find = re.search if self.in_part else re.fullmatch
        return isinstance(value, str) and bool(find(self.pattern, value, re.DOTALL))


def faults(where: Mapping[str, Match], given: Any) -> dict[str, bool]:
    """Map each path that fails its match to whether it failed by being too large."""
    return {
        path: match.is_exceeded_by(value)
        for path, match in where.items()
        if not match.accepts(value := given if match.paired else value_at(given, path))
    }


def _has_full_matching(fits: list[list[int]]) -> bool:
    """Whether each row can be given a different item. `fits[row]` lists the items that fit."""
    holders: dict[int, int] = {}

    def place(row: int, tried: set[int]) -> bool:
        for item in (item for item in fits[row] if item not in tried):
            tried.add(item)
            if item not in holders or place(holders[item], tried):
                holders[item] = row
                return True
        return False

    return all(place(row, set()) for row in range(len(fits)))


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def number_in(value: Any) -> float | None:
    """Return the value as a number, or None. Text such as "12.50" counts, as money is often
    text."""
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d{1,99}(\.\d+)?([eE][-+]?\d\d?)?", value):
        value = whole(float(value))
    return value if is_number(value) else None


def canonical(value: object) -> str:
    """Text that is the same for equal values: 1 is 1.0, and is neither "1" nor true."""
    return json.dumps(whole(value), ensure_ascii=False, sort_keys=True, allow_nan=False)


def whole(value: Any) -> Any:
    """Convert whole floats to ints (1.0 to 1), at any depth."""
    match value:
        case dict():
            return {name: whole(item) for name, item in value.items()}
        case list():
            return [whole(item) for item in value]
        case float() if value.is_integer():
            return int(value)
    return value


def value_at(arguments: Any, path: str) -> Any:
    """Return the argument at a path such as "payment.amount", or None.

    A path through a list of objects returns a list, with one value for each object.
    """
    if isinstance(arguments, list):
        return [value_at(item, path) for item in arguments]
    if not isinstance(arguments, dict):
        return None
    first, _, rest = path.partition(".")
    return arguments.get(path) if path in arguments else value_at(arguments.get(first), rest)


def _texts(values: Any) -> set[str]:
    return set(map(canonical, values))
