"""The space of observations and actions."""

import string
from typing import Any

from gymnasium import Space


class AnyText(Space[Any]):
    """Any string, and any instance of the `also` types.

    Gymnasium's own Text needs a finite alphabet and a maximum length; model output has neither.
    """

    def __init__(self, also: tuple[type, ...] = ()) -> None:
        super().__init__()
        self._types = (str, *also)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def contains(self, x: object) -> bool:
        return isinstance(x, self._types)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        length = self.np_random.integers(1, 40)
        return "".join(self.np_random.choice(list(string.printable), length))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText) and self._types == other._types

    def __repr__(self) -> str:
        return "AnyText()"
