"""Finds every term in a batch, by each token's own form or its lemma."""

from relboot.compiler.tables import POST_DP, POST_NE, POST_SP, PRE_NE
from relboot.kernel import inlined, kernel, wide
from relboot.runtime.kernels import FULL
from relboot.runtime.kernels.hits import HIT_FROM, SKIPPABLE_REACH, add_group_hits, add_hit, add_node_hits
from relboot.runtime.kernels.trie import AFTER_SPACE, BREAKS, CONTINUES, NEVER, TERM, Trie, follow
from relboot.runtime.kernels.units import HEAD, UNIT_FROM, UNIT_TO
from relboot.text.batch import ASIDE, Ints, Spellings, Tokens

# How many tokens in a row a phrase may pass over, and how often the search from one token may do so.
MAX_GAP = 10
_MAX_GAPS_TRIED = 1000

# The stack of partial terms: the trie node, the token after it, the tokens passed over, the word read last.
STACK_WIDTH = 4
STACK_DEPTH = 1 << 15


@inlined
def _may_pass_over(level: int, flags: Ints, groups: Ints, unit: int) -> bool:
    if level == PRE_NE:
        return False
    return bool(flags[unit] & ASIDE or level == POST_DP or (level == POST_SP and groups[unit, HEAD] != unit))


@inlined
def _push(stack: Ints, depth: int, node: int, stop: int, skipped: int, word: int) -> int:
    if node < 0 or depth == len(stack):
        return depth
    stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3] = node, stop, skipped, word
    return depth + 1


@inlined
def _read_token(
    trie: Trie, spelling: Spellings, tokens: Tokens, stack: Ints, depth: int, partial: tuple[int, int, int, int]
) -> int:
    """Goes on from a partial term with the token at its `stop`."""
    node, token, skipped, previous = partial
    bounds, points, alphanumeric = spelling
    for form in range(1 + (tokens.lemma[token] != tokens.word[token])):
        word = tokens.lemma[token] if form else tokens.word[token]
        between_words = alphanumeric[bounds[previous + 1] - 2] and alphanumeric[bounds[word]]
        start = trie.nodes[node, AFTER_SPACE] if between_words else node
        depth = _push(stack, depth, follow(trie.edges, bounds, points, start, word), token + 1, skipped, word)
        # One typed word may be several tokens ("cannot"). They go by their own forms, which the prefilter relies on.
        touches = tokens.start[token] == tokens.end[token - 1] and previous == tokens.word[token - 1]
        if between_words and touches and not form:
            depth = _push(stack, depth, follow(trie.edges, bounds, points, node, word), token + 1, skipped, word)
    return depth


@kernel
def find_terms(
    level: int,
    bounds: Ints,
    tokens: Tokens,
    units: Ints,
    groups: Ints,
    trie: Trie,
    spelling: Spellings,
    first_nodes: Ints,
    stack: Ints,
    hit_bounds: Ints,
    hits: Ints,
) -> int:
    """The hits that start at token i come to be hits[hit_bounds[i]:hit_bounds[i + 1]]."""
    count = 0
    for sentence in range(len(bounds) - 1):
        limit, indexed = bounds[sentence + 1], count
        for first in range(wide(bounds[sentence]), limit):
            word, lemma = tokens.word[first], tokens.lemma[first]
            if (first_nodes[word] < 0 and first_nodes[lemma] < 0) or (level and units[first, UNIT_FROM] != first):
                continue
            depth = _push(stack, 0, first_nodes[word], first + 1, 0, word)
            if first_nodes[lemma] != first_nodes[word]:
                depth = _push(stack, depth, first_nodes[lemma], first + 1, 0, lemma)
            gaps_tried = 0
            while depth:
                depth -= 1
                node, stop, skipped, previous = stack[depth, 0], stack[depth, 1], stack[depth, 2], stack[depth, 3]
                term = wide(trie.nodes[node, TERM])
                at_edge = level == PRE_NE or units[stop - 1, UNIT_TO] == stop
                if term >= 0 and at_edge:
                    if level <= POST_NE:
                        count = add_hit(hits, count, (first, stop, term, first, first, stop, 0))
                    elif level == POST_SP:
                        count = add_group_hits(hits, count, tokens.flags, units, groups, term, first, stop, skipped)
                    else:
                        count = add_node_hits(hits, count, tokens, units, groups, term, first, stop, skipped)
                continues = trie.nodes[node, CONTINUES]
                if continues == NEVER or stop == limit:
                    continue
                if continues != BREAKS and tokens.start[stop] != tokens.end[stop - 1]:
                    continue
                token = stop
                while True:
                    depth = _read_token(trie, spelling, tokens, stack, depth, (node, token, skipped, previous))
                    if not (at_edge and continues == BREAKS and _may_pass_over(level, tokens.flags, groups, token)):
                        break
                    end = wide(units[token, UNIT_TO])
                    gaps_tried += 1
                    if end >= min(limit, stop + MAX_GAP + 1, first + SKIPPABLE_REACH) or gaps_tried > _MAX_GAPS_TRIED:
                        break
                    skipped |= ((1 << (end - token)) - 1) << (token - first)
                    token = end
        if count > len(hits):
            return FULL
        for token in range(bounds[sentence], limit):
            hit_bounds[token] = indexed
            while indexed < count and hits[indexed, HIT_FROM] == token:
                indexed += 1
    hit_bounds[bounds[len(bounds) - 1]] = count
    return count
