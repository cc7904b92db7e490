"""Stage one: which rules may match where. Linear in the text, since a state is live at most once at a position."""

from typing import NamedTuple

import numpy as np

from relboot.compiler import tables as t
from relboot.match.kernels import FULL
from relboot.match.kernels.hashing import look_up, map_of
from relboot.match.kernels.hits import HIT_FROM, HIT_TERM, HIT_TO
from relboot.match.kernels.lattice import (
    CANDIDATE,
    IN_SENTENCE,
    LAST_START,
    WINDOW_FROM,
    WINDOW_TO,
    Bools,
    Lattice,
    type_symbol,
    unit_end,
)
from relboot.match.kernels.units import GROUP_FROM, GROUP_TO, HEAD, PAST_ASIDE, can_open
from relboot.support.kernel import inlined, kernel, wide
from relboot.text.batch import UNSETTLED, Ints

_STAY = -1  # The move over an aside, which changes no state.


class Alphabet(NamedTuple):
    first_term: int
    lists_by_term: t.Lists
    name_types: Ints  # the symbols that some rule lets an unsettled name pass for


class Automaton(NamedTuple):
    edges: Ints
    first_edges: Ints  # by state and symbol
    any_edges: Ints  # by state: the same for ANY_SYMBOL, which is asked at every step
    accepts: t.Lists
    goes_on: Bools  # by state: whether it has an edge


def automaton_of(edges: Ints, accepts: t.Lists) -> Automaton:
    any_edges = np.full(len(accepts.bounds), -1, np.int32)
    rows = np.flatnonzero(edges[:, t.SYMBOL] == t.ANY_SYMBOL)
    states, firsts = np.unique(edges[rows, t.SOURCE], return_index=True)
    any_edges[states] = rows[firsts]
    goes_on = np.bincount(edges[:, t.SOURCE], minlength=len(any_edges)) > 0
    return Automaton(edges, map_of(edges[:, t.SOURCE], edges[:, t.SYMBOL]), any_edges, accepts, goes_on)


class ScanScratch(NamedTuple):
    arrivals: Ints  # by position in the sentence: the first of a linked list in `waiting`
    waiting: Ints  # state, where its matches began at the earliest and the latest, link
    live: Ints  # the same, without the link
    places: Ints  # by state, its row in `live`; by rule, after the states, its row in `candidates`
    moves: Ints  # symbol, end


@inlined
def _add_move(moves: Ints, count: int, symbol: int, end: int) -> int:
    if count < len(moves):
        moves[count, 0], moves[count, 1] = symbol, end
    return count + 1


@inlined
def _add_unit(lattice: Lattice, alphabet: Alphabet, moves: Ints, count: int, head: int, end: int) -> int:
    """An unsettled name is read as each type of name. Binding then refuses it to the rules that go by labels."""
    count = _add_move(moves, count, t.ANY_SYMBOL, end)
    if type_symbol(lattice, head):
        count = _add_move(moves, count, type_symbol(lattice, head), end)
    if lattice.flags[head] & UNSETTLED:
        for place in range(len(alphabet.name_types)):
            if alphabet.name_types[place] != type_symbol(lattice, head):
                count = _add_move(moves, count, alphabet.name_types[place], end)
    return count


@inlined
def moves_at(lattice: Lattice, alphabet: Alphabet, at: int, moves: Ints) -> int:
    """Lists the symbols that can be read from a position, each with where it leads."""
    count = 0
    if lattice.level == t.POST_SP and lattice.groups[at, GROUP_FROM] == at:
        head, end = wide(lattice.groups[at, HEAD]), wide(lattice.groups[at, GROUP_TO])
        count = _add_unit(lattice, alphabet, moves, count, head, end)
    if lattice.level != t.POST_SP or can_open(lattice.units, lattice.groups, at):
        count = _add_unit(lattice, alphabet, moves, count, at, wide(unit_end(lattice, at)))
    for hit in range(lattice.hit_bounds[at], lattice.hit_bounds[at + 1]):
        term, end = lattice.hits[hit, HIT_TERM], lattice.hits[hit, HIT_TO]
        count = _add_move(moves, count, alphabet.first_term + term, end)
        for item in range(alphabet.lists_by_term.bounds[term], alphabet.lists_by_term.bounds[term + 1]):
            count = _add_move(moves, count, alphabet.lists_by_term.items[item], end)
    return count


@inlined
def _gather_live(scratch: ScanScratch, arrival: int) -> int:
    """Several arrivals in one state become one."""
    waiting, live, count = scratch.waiting, scratch.live, 0
    while arrival >= 0:
        state, first, last = waiting[arrival, 0], waiting[arrival, 1], waiting[arrival, 2]
        place = scratch.places[state]
        if place < count and live[place, 0] == state:
            live[place, 1], live[place, 2] = min(live[place, 1], first), max(live[place, 2], last)
        else:
            scratch.places[state], live[count, 0], live[count, 1], live[count, 2] = count, state, first, last
            count += 1
        arrival = waiting[arrival, 3]
    return count


@inlined
def _is_idle(lattice: Lattice, scratch: ScanScratch, at: int, position: int) -> bool:
    """No match is under way, and there is no word or entity to start one."""
    head = lattice.groups[at, HEAD] if lattice.level == t.POST_SP else at
    words = lattice.hit_bounds[at + 1] - lattice.hit_bounds[at]
    unsettled = (lattice.flags[at] | lattice.flags[head]) & UNSETTLED
    return not (
        words | unsettled | type_symbol(lattice, at) | type_symbol(lattice, head) | (scratch.arrivals[position] + 1)
    )


@inlined
def _wait(scratch: ScanScratch, count: int, state: int, place: int, position: int) -> int:
    """`place` is the live state that it comes from."""
    waiting = scratch.waiting
    if count < len(waiting):
        waiting[count, 0], waiting[count, 1], waiting[count, 2] = state, scratch.live[place, 1], scratch.live[place, 2]
        waiting[count, 3], scratch.arrivals[position] = scratch.arrivals[position], count
    return count + 1


@inlined
def _accept(
    accepts: t.Lists, scratch: ScanScratch, state: int, place: int, sentence: int, end: int, found: Ints, count: int
) -> int:
    """Widens the windows of the state's rules. `place` is the live state that it comes from."""
    first, last = scratch.live[place, 1], scratch.live[place, 2]
    for item in range(accepts.bounds[state], accepts.bounds[state + 1]):
        rule = accepts.items[item]
        row = wide(scratch.places[len(accepts.bounds) - 1 + rule])
        if count >= len(found):
            return count + 1
        if row >= count or found[row, IN_SENTENCE] != sentence or found[row, CANDIDATE] != rule:
            row = scratch.places[len(accepts.bounds) - 1 + rule] = count
            found[row, IN_SENTENCE], found[row, CANDIDATE] = sentence, rule
            found[row, WINDOW_FROM], found[row, LAST_START], found[row, WINDOW_TO] = first, last, end
            count += 1
        found[row, WINDOW_FROM] = min(found[row, WINDOW_FROM], first)
        found[row, LAST_START] = max(found[row, LAST_START], last)
        found[row, WINDOW_TO] = max(found[row, WINDOW_TO], end)
    return count


@kernel
def scan(
    lattice: Lattice, alphabet: Alphabet, automaton: Automaton, root: int, scratch: ScanScratch, found: Ints
) -> int:
    """One candidate for each sentence and rule, whose window holds all the rule's matches."""
    edges, accepts, live, moves = automaton.edges, automaton.accepts, scratch.live, scratch.moves
    count, needs_term = 0, automaton.any_edges[root] < 0 and alphabet.first_term == t.ANY_SYMBOL + 1
    for sentence in range(len(lattice.bounds) - 1):
        base, limit = wide(lattice.bounds[sentence]), wide(lattice.bounds[sentence + 1])
        if needs_term and lattice.hit_bounds[base] == lattice.hit_bounds[limit]:
            continue
        for position in range(limit - base + 1):
            scratch.arrivals[position] = -1
        at, waiting, furthest = base, 0, -1
        while True:
            if needs_term and furthest < at:  # No match is under way, and only a term can start one.
                if lattice.hit_bounds[at] == lattice.hit_bounds[limit]:
                    break
                at = wide(lattice.hits[lattice.hit_bounds[at], HIT_FROM])
            while automaton.any_edges[root] < 0 and at < limit and _is_idle(lattice, scratch, at, at - base):
                at = unit_end(lattice, at)
            if at == limit:
                break
            lives = _gather_live(scratch, scratch.arrivals[at - base])
            live[lives, 0], live[lives, 1], live[lives, 2] = root, at, at
            possible = moves_at(lattice, alphabet, at, moves)
            if lattice.level != t.PRE_NE and lattice.units[at, PAST_ASIDE] > at:
                possible = _add_move(moves, possible, _STAY, lattice.units[at, PAST_ASIDE])
            if possible > len(moves):
                return FULL
            for place in range(lives + 1):
                state = live[place, 0]
                for move in range(possible):
                    symbol, end = moves[move, 0], wide(moves[move, 1])
                    if symbol == _STAY:
                        waiting, furthest = _wait(scratch, waiting, state, place, end - base), max(furthest, end)
                        continue
                    edge = look_up(automaton.first_edges, state, symbol) if symbol else automaton.any_edges[state]
                    while 0 <= edge < len(edges) and edges[edge, t.SOURCE] == state and edges[edge, t.SYMBOL] == symbol:
                        target, edge = edges[edge, t.TARGET], edge + 1
                        count = _accept(accepts, scratch, target, place, sentence, end, found, count)
                        if automaton.goes_on[target]:
                            waiting, furthest = _wait(scratch, waiting, target, place, end - base), max(furthest, end)
            if waiting > len(scratch.waiting) or count > len(found):
                return FULL
            at = unit_end(lattice, at)
    return count


@inlined
def _has_needs(trees: Ints, needs: t.Lists, tree: int, seen: Ints, sentence: int) -> bool:
    for need in range(trees[tree, t.NEEDS_FROM], trees[tree, t.NEEDS_TO]):
        met = False
        for item in range(needs.bounds[need], needs.bounds[need + 1]):
            met |= seen[needs.items[item]] == sentence
        if not met:
            return False
    return True


@kernel
def scan_for_trees(
    lattice: Lattice,
    alphabet: Alphabet,
    trees: Ints,
    needs: t.Lists,
    by_symbol: t.Lists,
    seen: Ints,
    present: Ints,
    moves: Ints,
    found: Ints,
) -> int:
    """A tree is a candidate where its rarest node occurs, and all its other required nodes do.

    `seen` holds the last sentence of each symbol and, after the symbols, of each tree.
    """
    first_tree = len(by_symbol.bounds) - 1
    count = 0
    for sentence in range(len(lattice.bounds) - 1):
        at, limit, distinct = wide(lattice.bounds[sentence]), lattice.bounds[sentence + 1], 0
        while at < limit:
            possible = moves_at(lattice, alphabet, at, moves)
            if possible > len(moves):
                return FULL
            for move in range(possible):
                if seen[moves[move, 0]] != sentence:
                    seen[moves[move, 0]], present[distinct] = sentence, moves[move, 0]
                    distinct += 1
            at = unit_end(lattice, at)
        for place in range(distinct):
            for item in range(by_symbol.bounds[present[place]], by_symbol.bounds[present[place] + 1]):
                tree = by_symbol.items[item]
                if seen[first_tree + tree] != sentence and _has_needs(trees, needs, tree, seen, sentence):
                    if count == len(found):
                        return FULL
                    found[count, IN_SENTENCE], found[count, CANDIDATE] = sentence, tree
                    count += 1
                seen[first_tree + tree] = sentence
    return count
