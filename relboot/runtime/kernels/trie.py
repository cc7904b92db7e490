"""The terms of a pass as a trie of characters, so that a literal matches however the text is split into tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relboot.kernel import inlined, kernel
from relboot.runtime.kernels.hashing import empty_map, look_up, set_default
from relboot.text.batch import Ints, Spellings, Vocabulary

# Columns of `Trie.nodes`. A term that BREAKS at a node can go on with a new token there, whatever lies between.
TERM, AFTER_SPACE, CONTINUES = range(3)
NEVER, WITHIN_WORD, BREAKS = -1, 0, 1
_SPACE = ord(" ")


class Trie(NamedTuple):
    edges: Ints
    nodes: Ints


def trie_of(terms: Sequence[str], numbers: Ints) -> Trie:
    spellings = Vocabulary([terms[number] for number in numbers.tolist()]).spellings
    size = len(spellings.points)
    trie = Trie(empty_map(size), np.full((size, 3), -1, np.int32))
    _insert(trie.edges, trie.nodes, *spellings, numbers)
    return trie


def first_nodes(trie: Trie, spellings: Spellings) -> Ints:
    """Where each word of a vocabulary leads from the root."""
    nodes = np.empty(len(spellings.bounds) - 1, np.int32)
    _follow_all(trie.edges, spellings.bounds, spellings.points, nodes)
    return nodes


@kernel
def _insert(edges: Ints, nodes: Ints, bounds: Ints, points: Ints, alphanumeric: NDArray[np.bool_], terms: Ints) -> None:
    count = 1
    for number in range(len(terms)):
        node = 0
        for at in range(bounds[number], bounds[number + 1] - 1):
            child = set_default(edges, node, points[at], count)
            count += child == count
            if points[at] == _SPACE:
                nodes[node, AFTER_SPACE] = child
            within_word = alphanumeric[at] and alphanumeric[at - 1]
            nodes[node, CONTINUES] = max(nodes[node, CONTINUES], WITHIN_WORD if within_word else BREAKS)
            node = child
        nodes[node, TERM] = terms[number]


@inlined
def follow(edges: Ints, bounds: Ints, points: Ints, node: int, word: int) -> int:
    at, stop = bounds[word], bounds[word + 1] - 1
    while node >= 0 and at < stop:
        node = look_up(edges, node, points[at])
        at += 1
    return node


@kernel
def _follow_all(edges: Ints, bounds: Ints, points: Ints, nodes: Ints) -> None:
    for word in range(len(nodes)):
        nodes[word] = follow(edges, bounds, points, 0, word)
