"""The terms of a pass as a trie of characters, so that a literal matches however the text is split into tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relboot.english.spelling import fold
from relboot.match.kernels.hashing import empty_map, look_up, set_default
from relboot.support.kernel import inlined, kernel, wide
from relboot.text.batch import PREFIX_FACTOR, PREFIX_LENGTH, Ints, Spellings, code_points

# Most nodes have one child, which is the next node. A node holds the character that leads there, plus one, above these
# bits: IN_WORD says that its own character is a letter or a digit. Where a term BREAKS, it can go on with a new token,
# whatever lies between. A node that FORKS has other children, in `Trie.forks`. If a term ENDS at a node, its number is
# inverted in the character's place, or in `Trie.forks` if that place is taken.
IN_WORD, BREAKS, FORKS, ENDS = 1, 2, 4, 8
_BITS = 4
_TERM = -1  # stands for a character in `Trie.forks`
_SPACE = ord(" ")
_SPELT_TOGETHER = 20_000  # terms
_MOST_SEQUELS = 1 << 23  # bytes


class Trie(NamedTuple):
    nodes: Ints
    forks: Ints
    sequels: NDArray[np.uint8]  # bits: a filter of the pairs of a break and how the term goes on; it spares most walks


def trie_of(terms: Sequence[str], numbers: Ints) -> Trie:
    """Nodes that stay untouched cost no memory."""
    parts = [numbers[first : first + _SPELT_TOGETHER] for first in range(0, len(numbers), _SPELT_TOGETHER)]
    texts = [fold("\n".join(map(terms.__getitem__, part.tolist()))) for part in parts]
    size = 1 + sum(map(len, texts))
    sequels = np.zeros(min(4 << size.bit_length(), _MOST_SEQUELS), np.uint8)
    trie, count = Trie(np.empty(size, np.int32), empty_map(len(numbers)), sequels), 1
    trie.nodes[0] = 0
    for part, text in zip(parts, texts, strict=True):
        count = _insert(trie, *code_points(text), part, count)
    return trie


def first_nodes_of(trie: Trie, spellings: Spellings) -> Ints:
    """Where each word of a vocabulary leads from the root."""
    first_nodes = np.empty(len(spellings.prefixes), np.int32)
    _enter_all(trie, spellings, first_nodes)
    return first_nodes


@inlined
def _sequel_slot(trie: Trie, node: int, prefix: int) -> int:
    return (((prefix & 0x7FFFFFFF) + node * 0x9E3779B1) * 0x2545F4914F6CDD1D >> 32) & (8 * len(trie.sequels) - 1)


@inlined
def may_follow(trie: Trie, spellings: Spellings, node: int, word: int) -> bool:
    """Whether the word might come after a break at the node."""
    slot = _sequel_slot(trie, node, spellings.prefixes[word])
    return bool(wide(trie.sequels[slot >> 3]) >> (slot & 7) & 1)


@inlined
def _child(trie: Trie, node: int, point: int) -> int:
    link = trie.nodes[node]
    if link >> _BITS == point + 1:
        return node + 1
    return look_up(trie.forks, node, point) if link & FORKS else -1


@inlined
def has_children(trie: Trie, node: int) -> bool:
    return bool(trie.nodes[node] >= 0 or trie.nodes[node] & FORKS)


@inlined
def term_at(trie: Trie, node: int) -> int:
    """Of a node at which one ENDS."""
    return ~(wide(trie.nodes[node]) >> _BITS) if trie.nodes[node] < 0 else look_up(trie.forks, node, _TERM)


@inlined
def after_space(trie: Trie, node: int) -> int:
    return _child(trie, node, wide(_SPACE))


@kernel
def _insert(trie: Trie, bounds: Ints, points: Ints, alphanumeric: NDArray[np.bool_], terms: Ints, count: int) -> int:
    """Gives the new count of nodes."""
    nodes = trie.nodes
    for number in range(len(terms)):
        node, stop = wide(0), bounds[number + 1] - 1
        for at in range(bounds[number], stop):
            point = wide(points[at])
            child = _child(trie, node, point)
            if child < 0:
                child, count = count, count + 1
                nodes[child] = IN_WORD * alphanumeric[at]
                if child == node + 1 and nodes[node] >= 0:
                    nodes[node] |= (point + 1) << _BITS
                else:
                    nodes[node] |= FORKS
                    set_default(trie.forks, node, point, child)
            if points[at - 1] != _SPACE and not (alphanumeric[at] and alphanumeric[at - 1]):
                nodes[node] |= BREAKS
                prefix, first = 0, at + (point == _SPACE)
                for later in range(first, min(first + PREFIX_LENGTH, stop)):
                    prefix = prefix * PREFIX_FACTOR + points[later]
                    slot = _sequel_slot(trie, node, prefix)
                    trie.sequels[slot >> 3] |= 1 << (slot & 7)
            node = child
        if nodes[node] >> _BITS == 0:
            nodes[node] |= ~terms[number] << _BITS
        elif not nodes[node] & ENDS:
            set_default(trie.forks, node, _TERM, terms[number])
        nodes[node] |= ENDS
    return count


@inlined
def follow(trie: Trie, spellings: Spellings, node: int, word: int) -> int:
    at, stop = spellings.bounds[word], spellings.bounds[word + 1] - 1
    while node >= 0 and at < stop:
        node = _child(trie, node, wide(spellings.points[at]))
        at += 1
    return node


@kernel
def _enter_all(trie: Trie, spellings: Spellings, first_nodes: Ints) -> None:
    for word in range(len(first_nodes)):
        first_nodes[word] = follow(trie, spellings, wide(0), word) if may_follow(trie, spellings, wide(0), word) else -1
