"""Finds every term in a batch, by each token's own form or its lemma."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relboot.compiler.tables import POST_DP, POST_NE, POST_SP, PRE_NE
from relboot.kernel import index, inlined, kernel, wide
from relboot.runtime.kernels import FULL
from relboot.runtime.kernels.hits import HIT_FROM, SKIPPABLE_REACH, add_group_hits, add_hit, add_node_hits
from relboot.runtime.kernels.trie import AFTER_SPACE, BREAKS, IN_WORD, TERM, Entries, Trie, follow, sequel_slot
from relboot.runtime.kernels.units import HEAD, UNIT_FROM, UNIT_TO
from relboot.text.batch import ASIDE, Ints, Spellings, Tokens

# How many tokens in a row a phrase may pass over, and how often the search from one token may do so.
MAX_GAP = 10
_MAX_GAPS_TRIED = 1000
_STACK_DEPTH = 1 << 15


class Lexer(NamedTuple):
    trie: Trie
    spellings: Spellings
    entries: Entries
    stack: NDArray[np.int64]  # partial terms: the trie node, the next token, the tokens passed over, the last word


def lexer_of(trie: Trie, spellings: Spellings, entries: Entries) -> Lexer:
    return Lexer(trie, spellings, entries, np.empty((_STACK_DEPTH, 4), np.int64))


@inlined
def _may_pass_over(level: int, flags: Ints, groups: Ints, unit: int) -> bool:
    if level == PRE_NE:
        return False
    return bool(flags[unit] & ASIDE or level == POST_DP or (level == POST_SP and groups[unit, HEAD] != unit))


@inlined
def _push(lexer: Lexer, depth: int, node: int, stop: int, skipped: int, word: int) -> int:
    """Keeps nothing of a node of -1."""
    stack = lexer.stack
    stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3] = node, stop, skipped, word
    return min(depth + (node >= 0), _STACK_DEPTH - 1)


@inlined
def _may_follow(lexer: Lexer, node: int, word: int) -> bool:
    answer: bool = lexer.trie.sequels[sequel_slot(lexer.trie, node, lexer.entries.prefixes[word])]
    return answer


@inlined
def _after_break(lexer: Lexer, node: int, word: int) -> int:
    if not _may_follow(lexer, node, word):
        return -1
    trie, spellings = lexer.trie, lexer.spellings
    spaced = trie.nodes[node, IN_WORD] and spellings.alphanumeric[spellings.bounds[word]]
    return follow(trie, spellings, wide(trie.nodes[node, AFTER_SPACE]) if spaced else node, word)


@inlined
def _read_token(lexer: Lexer, tokens: Tokens, depth: int, node: int, token: int, skipped: int, previous: int) -> int:
    """Goes on from a partial term with one more token."""
    word, lemma = wide(tokens.word[token]), wide(tokens.lemma[token])
    by_word = _after_break(lexer, node, word)
    by_lemma = by_word if lemma == word else _after_break(lexer, node, lemma)
    depth = _push(lexer, depth, by_word, token + 1, skipped, word)
    depth = _push(lexer, depth, -1 if by_lemma == by_word else by_lemma, token + 1, skipped, lemma)
    # One typed word may be several tokens ("cannot"). They go by their own forms, which the prefilter relies on.
    touches = tokens.start[token] == tokens.end[token - 1] and previous == tokens.word[token - 1]
    if touches and lexer.spellings.alphanumeric[lexer.spellings.bounds[word]] and lexer.trie.nodes[node, IN_WORD]:
        depth = _push(lexer, depth, follow(lexer.trie, lexer.spellings, node, word), token + 1, skipped, word)
    return depth


@inlined
def _leads_nowhere(level: int, lexer: Lexer, tokens: Tokens, node: int, token: int) -> bool:
    """The usual fate of a token that begins a term: it is none itself, and the next does not go on with it."""
    word, lemma, nodes = tokens.word[token], tokens.lemma[token], lexer.trie.nodes
    if (nodes[node, TERM] >= 0) | _may_follow(lexer, node, word) | _may_follow(lexer, node, lemma):
        return False
    if nodes[node, BREAKS] > 0 and (level >= POST_SP or tokens.flags[token] & ASIDE):
        return False
    spellings = lexer.spellings
    return bool(tokens.start[token] != tokens.end[token - 1] or not spellings.alphanumeric[spellings.bounds[word]])


@inlined
def _terms_from(
    level: int, lexer: Lexer, tokens: Tokens, units: Ints, groups: Ints, first: int, limit: int, hits: Ints, count: int
) -> int:
    stack, nodes = lexer.stack, lexer.trie.nodes
    word, lemma = wide(tokens.word[first]), wide(tokens.lemma[first])
    by_word, by_lemma = wide(lexer.entries.first_nodes[word]), wide(lexer.entries.first_nodes[lemma])
    depth = _push(lexer, wide(0), by_word, first + 1, wide(0), word)
    depth = _push(lexer, depth, -1 if by_lemma == by_word else by_lemma, first + 1, wide(0), lemma)
    gaps_tried = 0
    while depth:
        depth -= 1
        node, stop, skipped, previous = stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3]
        term = wide(nodes[node, TERM])
        at_edge = level == PRE_NE or units[stop - 1, UNIT_TO] == stop
        if term >= 0 and at_edge:
            if level <= POST_NE:
                count = add_hit(hits, count, (first, stop, term, first, first, stop, wide(0)))
            elif level == POST_SP:
                count = add_group_hits(hits, count, tokens.flags, units, groups, term, first, stop, skipped)
            else:
                count = add_node_hits(hits, count, tokens, units, groups, term, first, stop, skipped)
        token = stop
        while token < limit:
            depth = _read_token(lexer, tokens, depth, node, token, skipped, previous)
            if not (at_edge and nodes[node, BREAKS] > 0 and _may_pass_over(level, tokens.flags, groups, token)):
                break
            end = wide(units[token, UNIT_TO])
            gaps_tried += 1
            if end > stop + MAX_GAP or end >= first + SKIPPABLE_REACH or gaps_tried > _MAX_GAPS_TRIED:
                break
            skipped |= ((1 << (end - token)) - 1) << (token - first)
            token = end
    return count


@kernel
def find_terms(
    level: int, bounds: Ints, tokens: Tokens, units: Ints, groups: Ints, lexer: Lexer, hit_bounds: Ints, hits: Ints
) -> int:
    """The hits that start at token i come to be hits[hit_bounds[i]:hit_bounds[i + 1]]."""
    count, first_nodes = 0, lexer.entries.first_nodes
    for sentence in range(len(bounds) - 1):
        base, limit, indexed = wide(bounds[sentence]), wide(bounds[sentence + 1]), count
        starts, begun = hit_bounds[base:], 0  # Not filled yet, so free to borrow.
        for first in range(base, limit):
            starts[begun] = first
            begun += first_nodes[index(tokens.word[index(first)])] & first_nodes[index(tokens.lemma[index(first)])] >= 0
        for place in range(begun):
            first = wide(starts[place])
            node = wide(first_nodes[tokens.word[first]])
            one_way = node == first_nodes[tokens.lemma[first]] and first + 1 < limit
            if one_way and _leads_nowhere(level, lexer, tokens, node, first + 1):
                continue
            if level == PRE_NE or units[first, UNIT_FROM] == first:
                count = _terms_from(level, lexer, tokens, units, groups, first, limit, hits, count)
        if count > len(hits):
            return FULL
        token = base
        for hit in range(indexed, count + 1):
            stop = wide(hits[hit, HIT_FROM]) + 1 if hit < count else limit
            for before in range(token, stop):
                hit_bounds[index(before)] = hit
            token = stop
    hit_bounds[bounds[len(bounds) - 1]] = count
    return count
