"""Finds every term in a batch, by each token's own form or its lemma."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relboot.compiler.tables import POST_DP, POST_NE, POST_SP, PRE_NE
from relboot.match.kernels import FULL
from relboot.match.kernels.hits import HIT_FROM, SKIPPABLE_REACH, add_group_hits, add_hit, add_node_hits
from relboot.match.kernels.trie import (
    BREAKS,
    ENDS,
    IN_WORD,
    Trie,
    after_space,
    first_nodes_of,
    follow,
    has_children,
    may_follow,
    term_at,
)
from relboot.match.kernels.units import HEAD, UNIT_FROM, UNIT_TO
from relboot.support.kernel import inlined, kernel, wide
from relboot.text.batch import ASIDE, Ints, Spellings, Tokens

# How many tokens in a row a phrase may pass over, and how often the search from one token may do so.
MAX_GAP = 10
_MAX_GAPS_TRIED = 1000
_STACK_DEPTH = 1 << 15
_KNOWN_STEPS = 1 << 14
_BLOCK_TOKENS = 4096  # They stay in the processor's cache from one filter to the next.


class Lexer(NamedTuple):
    trie: Trie
    spellings: Spellings
    first_nodes: Ints
    starts: Ints  # of one block
    stack: NDArray[np.int64]  # partial terms: the trie node, the next token, the tokens passed over, the last word
    known: NDArray[np.int64]  # lately taken steps: a node and a word, and the node that they lead to


def lexer_of(trie: Trie, spellings: Spellings) -> Lexer:
    steps = min(1 << len(spellings.prefixes).bit_length(), _KNOWN_STEPS)
    stack, known = np.empty((_STACK_DEPTH, 4), np.int64), np.full((steps, 2), -1, np.int64)
    return Lexer(trie, spellings, first_nodes_of(trie, spellings), np.empty(_BLOCK_TOKENS, np.int32), stack, known)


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
def _after_break(lexer: Lexer, node: int, word: int) -> int:
    if not may_follow(lexer.trie, lexer.spellings, node, word):
        return -1
    trie, spellings, known, step = lexer.trie, lexer.spellings, lexer.known, node << 32 | word
    slot = step * 0x2545F4914F6CDD1D >> 40 & len(known) - 1
    if known[slot, 0] != step:
        spaced = trie.nodes[node] & IN_WORD and spellings.prefixes[word] >= 0
        known[slot, 0], known[slot, 1] = (
            step,
            follow(trie, spellings, after_space(trie, node) if spaced else node, word),
        )
    return wide(known[slot, 1])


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
    if touches and lexer.spellings.prefixes[word] >= 0 and lexer.trie.nodes[node] & IN_WORD:
        depth = _push(lexer, depth, follow(lexer.trie, lexer.spellings, node, word), token + 1, skipped, word)
    return depth


@inlined
def _terms_from(
    level: int, lexer: Lexer, tokens: Tokens, units: Ints, groups: Ints, first: int, limit: int, hits: Ints, count: int
) -> int:
    stack, nodes = lexer.stack, lexer.trie.nodes
    word, lemma = wide(tokens.word[first]), wide(tokens.lemma[first])
    by_word, by_lemma = wide(lexer.first_nodes[word]), wide(lexer.first_nodes[lemma])
    depth = _push(lexer, wide(0), by_word, first + 1, wide(0), word)
    depth = _push(lexer, depth, -1 if by_lemma == by_word else by_lemma, first + 1, wide(0), lemma)
    gaps_tried = 0
    while depth:
        depth -= 1
        node, stop, skipped, previous = stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3]
        at_edge = level == PRE_NE or units[stop - 1, UNIT_TO] == stop
        if nodes[node] & ENDS and at_edge:
            term = term_at(lexer.trie, node)
            if level <= POST_NE:
                count = add_hit(hits, count, (first, stop, term, first, first, stop, wide(0)))
            elif level == POST_SP:
                count = add_group_hits(hits, count, tokens.flags, units, groups, term, first, stop, skipped)
            else:
                count = add_node_hits(hits, count, tokens, units, groups, term, first, stop, skipped)
        token = stop if has_children(lexer.trie, node) else limit
        while token < limit:
            depth = _read_token(lexer, tokens, depth, node, token, skipped, previous)
            if not (at_edge and nodes[node] & BREAKS and _may_pass_over(level, tokens.flags, groups, token)):
                break
            end = wide(units[token, UNIT_TO])
            gaps_tried += 1
            if end > stop + MAX_GAP or end >= first + SKIPPABLE_REACH or gaps_tried > _MAX_GAPS_TRIED:
                break
            skipped |= ((1 << (end - token)) - 1) << (token - first)
            token = end
    return count


@inlined
def _needs_walk(level: int, lexer: Lexer, tokens: Tokens, node: int, token: int) -> bool:
    """Whether a term ends at the node, or might go on otherwise than by the token as a word of its own."""
    joins = (tokens.start[token] == tokens.end[token - 1]) & (lexer.spellings.prefixes[tokens.word[token]] >= 0)
    skips = (lexer.trie.nodes[node] & BREAKS > 0) & ((level >= POST_SP) | (tokens.flags[token] & ASIDE != 0))
    answer: bool = (lexer.trie.nodes[node] & ENDS > 0) | joins | skips
    return answer


@inlined
def _are_two(node: int, other: int) -> bool:
    return (node != other) & (node | other >= 0)


@inlined
def _is_promising(level: int, lexer: Lexer, tokens: Tokens, node: int, token: int) -> bool:
    """Whether a term ends at the node, or could go on with the token. No branches: they would be mispredicted."""
    goes_on = may_follow(lexer.trie, lexer.spellings, node, tokens.word[token])
    goes_on |= may_follow(lexer.trie, lexer.spellings, node, tokens.lemma[token])
    return goes_on | _needs_walk(level, lexer, tokens, node, token)


@inlined
def _find_starts(level: int, tokens: Tokens, lexer: Lexer, first: int, stop: int) -> int:
    """Lists the tokens at which a term may start. Many begin one, but few get past the second token and the third."""
    first_nodes, starts, word, lemma = lexer.first_nodes, lexer.starts, tokens.word, tokens.lemma
    filtered = max(min(stop, len(word) - 2), first)  # The last two have too few after them to tell.
    begun = paired = count = 0
    for token in range(first, filtered):
        starts[begun] = token
        begun += first_nodes[word[token]] & first_nodes[lemma[token]] >= 0
    for place in range(begun):
        token = starts[paired] = wide(starts[place])
        by_word, by_lemma = wide(first_nodes[word[token]]), wide(first_nodes[lemma[token]])
        promising = _is_promising(level, lexer, tokens, max(by_word, by_lemma), token + 1)
        if _are_two(by_word, by_lemma):
            promising |= _is_promising(level, lexer, tokens, min(by_word, by_lemma), token + 1)
        paired += promising
    for place in range(paired):
        token = starts[count] = wide(starts[place])
        by_word, by_lemma = wide(first_nodes[word[token]]), wide(first_nodes[lemma[token]])
        node = max(by_word, by_lemma)
        if _are_two(by_word, by_lemma) | _needs_walk(level, lexer, tokens, node, token + 1):
            count += 1
            continue
        by_word, by_lemma = _after_break(lexer, node, word[token + 1]), _after_break(lexer, node, lemma[token + 1])
        node = max(by_word, by_lemma, 0)
        count += _are_two(by_word, by_lemma) | (node > 0) & _is_promising(level, lexer, tokens, node, token + 2)
    for token in range(filtered, stop):
        starts[count] = token
        count += 1
    return count


@kernel
def find_terms(level: int, bounds: Ints, tokens: Tokens, units: Ints, groups: Ints, lexer: Lexer, hits: Ints) -> int:
    count = sentence = 0
    for block in range(0, len(tokens.word), _BLOCK_TOKENS):
        for place in range(_find_starts(level, tokens, lexer, block, min(block + _BLOCK_TOKENS, len(tokens.word)))):
            first = wide(lexer.starts[place])
            while bounds[sentence + 1] <= first:
                sentence += 1
            if level == PRE_NE or units[first, UNIT_FROM] == first:
                count = _terms_from(level, lexer, tokens, units, groups, first, bounds[sentence + 1], hits, count)
                if count > len(hits):
                    return FULL
    return count


@kernel
def index_hits(hits: Ints, bounds: Ints) -> None:
    """The hits that start at token i come to be hits[bounds[i]:bounds[i + 1]]. `bounds` is zero at first."""
    for hit in range(len(hits)):
        bounds[hits[hit, HIT_FROM] + 1] += 1
    total = 0
    for token in range(len(bounds)):
        total += bounds[token]
        bounds[token] = total
