"""The terms of a pass as a trie of characters, so that a literal matches however the text is split into tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relboot.kernel import inlined, kernel
from relboot.runtime.kernels.hashing import empty_map, look_up, set_default
from relboot.text.batch import Ints, Spellings, Vocabulary

# Columns of `Trie.nodes`. IN_WORD says that the node's character is a letter or a digit. Where a term BREAKS, it can
# go on with a new token, whatever lies between.
TERM, AFTER_SPACE, IN_WORD, BREAKS = range(4)
_SPACE = ord(" ")
_HASHED_CHARACTERS = 5


class Trie(NamedTuple):
    edges: Ints
    nodes: Ints
    sequels: NDArray[np.bool_]  # a filter of the pairs of a break and how the term goes on, which spares most walks


class Entries(NamedTuple):
    """For each word of a vocabulary."""

    first_nodes: Ints  # where it leads from the root
    prefixes: Ints  # the hash of its first characters


def trie_of(terms: Sequence[str], numbers: Ints) -> Trie:
    spellings = Vocabulary([terms[number] for number in numbers.tolist()]).spellings
    size = len(spellings.points)
    trie = Trie(empty_map(size), np.full((size + 1, 4), -1, np.int32), np.zeros(8 << size.bit_length(), np.bool_))
    _insert(trie, spellings, numbers)
    return trie


def entries_of(trie: Trie, spellings: Spellings) -> Entries:
    entries = Entries(*np.empty((2, len(spellings.bounds) - 1), np.int32))
    _enter_all(trie, spellings, entries)
    return entries


@inlined
def _hashed(prefix: int, point: int) -> int:
    return (prefix * 0x01000193 + point) & 0x7FFFFFFF


@inlined
def sequel_slot(trie: Trie, node: int, prefix: int) -> int:
    return ((prefix + node * 0x9E3779B1) * 0x2545F4914F6CDD1D >> 32) & (len(trie.sequels) - 1)


@kernel
def _insert(trie: Trie, spellings: Spellings, terms: Ints) -> None:
    (edges, nodes, sequels), (bounds, points, alphanumeric) = trie, spellings
    count = 1
    for number in range(len(terms)):
        node, stop = 0, bounds[number + 1] - 1
        for at in range(bounds[number], stop):
            child = set_default(edges, node, points[at], count)
            count += child == count
            nodes[child, IN_WORD] = alphanumeric[at]
            if points[at] == _SPACE:
                nodes[node, AFTER_SPACE] = child
            if node and points[at - 1] != _SPACE and not (alphanumeric[at] and alphanumeric[at - 1]):
                nodes[node, BREAKS] = True
                prefix, first = 0, at + (points[at] == _SPACE)
                for later in range(first, min(first + _HASHED_CHARACTERS, stop)):
                    prefix = _hashed(prefix, points[later])
                    sequels[sequel_slot(trie, node, prefix)] = True
            node = child
        nodes[node, TERM] = terms[number]


@inlined
def follow(trie: Trie, spellings: Spellings, node: int, word: int) -> int:
    at, stop = spellings.bounds[word], spellings.bounds[word + 1] - 1
    while node >= 0 and at < stop:
        node = look_up(trie.edges, node, spellings.points[at])
        at += 1
    return node


@kernel
def _enter_all(trie: Trie, spellings: Spellings, entries: Entries) -> None:
    bounds, points, _ = spellings
    for word in range(len(bounds) - 1):
        entries.first_nodes[word] = follow(trie, spellings, 0, word)
        prefix = 0
        for at in range(bounds[word], min(bounds[word] + _HASHED_CHARACTERS, bounds[word + 1] - 1)):
            prefix = _hashed(prefix, points[at])
        entries.prefixes[word] = prefix
