"""The one source of randomness for plays, so that `check` and the strategies draw alike."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

ALPHABETS = ((0x61, 0x7A), (0x00, 0x7F), (0x80, 0x2FFF), (0xD800, 0xDFFF), (0, 0x10FFFF))
AWKWARD = (
    "", " ", "\n", "\x00", '"', "\\", "{", "[]", "{}", "null", "NaN", "1e999", "%s", "{0}", "$x",
    "İß", "\u202e", "\x1b[0m", "'; --", "../..", "[" * 300,
)  # fmt: skip


class Choices:
    """Random choices. The lowest number gives the simplest, since Hypothesis shrinks towards it."""

    def __init__(self, number: Callable[[int, int], int]) -> None:
        self.number = number
        """`number(low, high)` draws an integer, with both ends included."""

    def pick(self, options: Sequence[T]) -> T:
        return options[self.number(0, len(options) - 1)]

    def one_in(self, count: int) -> bool:
        return self.number(1, count) == count

    def some(self, one: Callable[[], T], most: int, least: int = 0) -> list[T]:
        return [one() for _ in range(self.number(least, most))]

    def integer(self) -> int:
        size = self.number(0, 2 ** self.pick([2, 8, 32, 70]))
        return -size if self.one_in(3) else size

    def text(self, most: int) -> str:
        if self.one_in(4):
            return self.pick(AWKWARD)
        return "".join(self.some(lambda: chr(self.number(*self.pick(ALPHABETS))), most))
