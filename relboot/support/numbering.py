"""Distinct values as small integers."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Key = TypeVar("Key", bound=Hashable)


class Numbering(dict[Key, int], Generic[Key]):
    """Gives each key the next number when it is first asked for. `listed` has the keys by their numbers."""

    def __init__(self, known: Iterable[Key] = ()) -> None:
        self.listed = list(known)
        super().__init__(zip(self.listed, range(len(self.listed)), strict=True))

    def __missing__(self, key: Key) -> int:
        number = self[key] = len(self.listed)
        self.listed.append(key)
        return number

    def numbers(self, keys: Iterable[Key]) -> NDArray[np.int32]:
        return np.fromiter(map(self.__getitem__, keys), np.int32)
