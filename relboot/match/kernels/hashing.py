"""A map from pairs of integers to an integer, by open addressing."""

import numpy as np

from relboot.support.kernel import inlined, kernel
from relboot.text.batch import Ints

_FIRST, _SECOND, _VALUE = range(3)
_MOST_SPARSE = 1 << 14  # entries
_MIX_FIRST, _MIX_SECOND = -0x61C8864680B583EB, 0x2545F4914F6CDD1D


def empty_map(entries: int) -> Ints:
    """Most look-ups miss, and a miss ends only at an empty slot. So it is a quarter full, or half if large."""
    slots = 2 * entries + 2 * min(entries, _MOST_SPARSE) + 1
    return np.full((1 << slots.bit_length(), 3), -1, np.int32)


def map_of(first: Ints, second: Ints) -> Ints:
    """Maps each pair to the first row that holds it."""
    table = empty_map(len(first))
    _fill(table, np.ascontiguousarray(first), np.ascontiguousarray(second))
    return table


@inlined
def _slot(table: Ints, first: int, second: int) -> int:
    last = len(table) - 1
    slot = ((first * _MIX_FIRST + second * _MIX_SECOND) >> 32) & last
    while table[slot, _FIRST] >= 0 and (table[slot, _FIRST] != first or table[slot, _SECOND] != second):
        slot = (slot + 1) & last
    return slot


@inlined
def look_up(table: Ints, first: int, second: int) -> int:
    """-1 when the pair is missing."""
    value: int = table[_slot(table, first, second), _VALUE]
    return value


@inlined
def set_default(table: Ints, first: int, second: int, value: int) -> int:
    slot = _slot(table, first, second)
    if table[slot, _FIRST] < 0:
        table[slot, _FIRST], table[slot, _SECOND], table[slot, _VALUE] = first, second, value
    stored: int = table[slot, _VALUE]
    return stored


@kernel
def _fill(table: Ints, first: Ints, second: Ints) -> None:
    for row in range(len(first)):
        set_default(table, first[row], second[row], row)
