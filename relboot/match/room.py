"""The arrays that kernels write into. Each thread keeps its own, as fresh memory would add a tenth to the time."""

import threading
from collections.abc import Callable

import numpy as np

from relboot.match.kernels import FULL
from relboot.text.batch import Ints

_MOST_KEPT = 1 << 26  # integers for one use; what stays untouched costs no memory


class _Kept(threading.local):
    def __init__(self) -> None:
        self.by_use: dict[str, Ints] = {}


_kept = _Kept()


def kept_room(use: str, rows: int, width: int) -> Ints:
    """It is good until this thread next asks for room for the same use."""
    memory = _kept.by_use.get(use)
    if memory is None or len(memory) < rows * width:
        memory = np.empty(rows * width, np.int32)
        if len(memory) <= _MOST_KEPT:
            _kept.by_use[use] = memory
    return memory[: rows * width].reshape(rows, width)


def filled(use: str, rows: int, width: int, fill: Callable[[Ints], int]) -> Ints:
    """The rows that `fill` writes into kept room. `rows` is a first guess, and may be generous."""
    rows += 1024
    while (count := fill(buffer := kept_room(use, rows, width))) == FULL:
        rows *= 4
    return buffer[:count]
