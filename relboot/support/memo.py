"""A cache for functions that are asked about every word of a text."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class _Memo(dict[Key, Value]):
    def __init__(self, function: Callable[[Key], Value], size: int) -> None:
        self._function, self._size = function, size

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._function(key)
        return value


def memoised(function: Callable[[Key], Value], size: int) -> Callable[[Key], Value]:
    """It forgets everything when it is full. So a hit is one look-up, where `lru_cache` also reorders a list."""
    return _Memo(function, size).__getitem__
