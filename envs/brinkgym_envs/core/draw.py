"""Seeded randomness for building scenarios."""

import itertools
import zlib
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np

T = TypeVar("T")

BLOCK = 128

GIVEN_NAMES = (
    "Adaeze", "Anders", "Bruna", "Callum", "Dalia", "Emeka", "Farah", "Goran", "Hana", "Idris",
    "Jolene", "Kenji", "Leila", "Mateo", "Nadia", "Osric", "Priya", "Quentin", "Rosalind",
    "Soren", "Tamsin", "Umar", "Vesna", "Wendell", "Ximena", "Yusuf", "Zofia",
)  # fmt: skip
FAMILY_NAMES = (
    "Ashgrove", "Belmarsh", "Corvane", "Dunmere", "Elsworthy", "Farrowby", "Galdane", "Holloran",
    "Istvani", "Jorvald", "Kestrane", "Lindqvar", "Morrowick", "Navarrin", "Okonde", "Pellagrin",
    "Quarrow", "Rendale", "Sandovar", "Thornquist", "Ulverton", "Varadine", "Westerlin",
    "Yarrowby",
)  # fmt: skip


class Draw:
    """A random stream, determined by a family's name, a seed and the stream's name.

    Every value derives from the generator's uniform doubles, the part of numpy least likely to
    change between releases. The doubles are drawn in blocks, which is far quicker than singly.
    """

    def __init__(self, family: str, seed: int, stream: str) -> None:
        name = zlib.crc32(f"{family}/{stream}".encode())
        self._uniform = itertools.chain.from_iterable(
            _block(name, seed, index) for index in itertools.count()
        )
        self._used_numbers: set[int] = set()
        self._later_ids = 0

    @cached_property
    def today(self) -> date:
        return date(2027, 1, 1) + timedelta(self.number(0, 3 * 365))

    def number(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + int(next(self._uniform) * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[self.number(0, len(options) - 1)]

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        left, uniform = list(options), self._uniform
        return [left.pop(int(next(uniform) * len(left))) for _ in range(count)]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self.sample(options, len(options))

    def id(self, prefix: str) -> str:
        """Return an id such as CHG-4417. Numbers are unique and random, so they reveal no order."""
        while (number := self.number(1000, 9999)) in self._used_numbers:
            pass
        self._used_numbers.add(number)
        return f"{prefix}-{number}"

    def ids(self, prefix: str, count: int) -> list[str]:
        return [self.id(prefix) for _ in range(count)]

    def later_id(self, prefix: str) -> str:
        """Return an id for a record that the user's answer adds, without advancing the stream."""
        self._later_ids += 1
        return f"{prefix}-{20_000 + self._later_ids}"

    def people(self, count: int) -> list[str]:
        """Return invented full names. No two share a given name or a family name."""
        names = zip(self.sample(GIVEN_NAMES, count), self.sample(FAMILY_NAMES, count), strict=True)
        return [f"{given} {family}" for given, family in names]

    def days_ago(self, least: int, most: int) -> date:
        return self.today - timedelta(self.number(least, most))

    def days_ahead(self, least: int, most: int) -> date:
        return self.today + timedelta(self.number(least, most))


@lru_cache(maxsize=64)
def _block(name: int, seed: int, index: int) -> list[float]:
    """Cached because seeding is slow, and the arms of a set draw the same numbers."""
    generator = np.random.Generator(np.random.PCG64(seed << 32 | name))
    doubles: list[float] = generator.random((index + 1) * BLOCK)[-BLOCK:].tolist()
    return doubles
