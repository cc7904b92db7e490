"""A batch as one level shows it, and the evaluation of a test on one of its units."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relboot.compiler import tables as t
from relboot.match.kernels.hashing import look_up
from relboot.match.kernels.hits import ANCHOR, HIT_TERM, HIT_TO
from relboot.match.kernels.units import GROUP_FROM, GROUP_TO, TRAITS, UNIT_TO
from relboot.support.kernel import inlined
from relboot.text.batch import ANAPHOR, Ints

Bools = NDArray[np.bool_]

# Columns of `candidates`: where a rule, or a tree, may match.
IN_SENTENCE, CANDIDATE, WINDOW_FROM, LAST_START, WINDOW_TO = range(5)
# Columns of `matches`. From SPANS on, each slot has its first token and the one after its last, or -1 twice.
# A row whose MATCH_FROM is GAVE_UP says that the rule needed too much work in that sentence.
SENTENCE, RULE, MATCH_FROM, MATCH_TO, SPANS = range(5)
GAVE_UP = -1
MAX_WORK = 30_000_000


class Lattice(NamedTuple):
    level: int
    bounds: Ints
    units: Ints  # empty where no rule needs them
    groups: Ints  # likewise
    entity: Ints
    flags: Ints
    type_symbols: Ints  # by entity label; 0 for a type that no rule names
    hit_bounds: Ints
    hits: Ints


class Strings(NamedTuple):
    """What is known of the units' attributes. A label is its own row."""

    pos: Ints
    tag: Ints
    rows: Ints  # by attribute and token, for text, lower and lemma
    values: Ints  # by row: the number of the value that it equals, or -1
    matched: Bools  # by row and regex


class PredicateTables(NamedTuple):
    tests: Ints
    members: Ints  # holds the pairs (word list, term)


@inlined
def unit_end(lattice: Lattice, token: int) -> int:
    end: int = token + 1 if lattice.level == t.PRE_NE else lattice.units[token, UNIT_TO]
    return end


@inlined
def type_symbol(lattice: Lattice, token: int) -> int:
    symbol: int = lattice.type_symbols[lattice.entity[token]]
    return symbol


@inlined
def has_type(lattice: Lattice, token: int, symbol: int, or_flag: int) -> bool:
    return bool(type_symbol(lattice, token) == symbol or lattice.flags[token] & or_flag)


@inlined
def passes(
    predicates: PredicateTables,
    test: int,
    lattice: Lattice,
    strings: Strings,
    step: tuple[int, int, int],
    found: Bools,
    base: int,
) -> bool:
    """`step` is its start, end and anchor. `found[tree, anchor - base]` says where an absent branch is present."""
    start, end, anchor = step
    while test >= 0:
        row = predicates.tests[test]
        question, subject, value = row[t.QUESTION], row[t.SUBJECT], row[t.VALUE]
        answer = False
        if question == t.IS_TYPE:
            answer = has_type(lattice, anchor, value, subject)
        elif question == t.HAS_TRAIT:
            opened = start > lattice.groups[anchor, GROUP_FROM] or end < lattice.groups[anchor, GROUP_TO]
            answer = lattice.groups[anchor, TRAITS] & value != 0 and not (opened and lattice.level == t.POST_SP)
        elif question == t.IN_LIST:
            for hit in range(lattice.hit_bounds[start], lattice.hit_bounds[start + 1]):
                if lattice.hits[hit, ANCHOR] == anchor and lattice.hits[hit, HIT_TO] >= end:
                    answer |= look_up(predicates.members, value, lattice.hits[hit, HIT_TERM]) >= 0
        elif question == t.LACKS_TREE:
            answer = not found[value, anchor - base]
        elif question == t.IS_NAMED:
            answer = lattice.entity[anchor] != 0 and not lattice.flags[anchor] & ANAPHOR
        else:
            if subject < t.POS:
                string = strings.rows[subject, anchor]
            else:
                last = unit_end(lattice, anchor) - 1
                string = strings.pos[last] if subject == t.POS else strings.tag[last]
            answer = strings.values[string] == value if question == t.EQUALS else strings.matched[string, value]
        test = row[t.IF_TRUE] if answer else row[t.IF_FALSE]
    return test == t.HOLDS


@inlined
def add_match(matches: Ints, row: int, sentence: int, rule: int, start: int, end: int) -> bool:
    """Writes a row with no slot bound. False when there is no room."""
    if row == len(matches):
        return False
    matches[row, SENTENCE], matches[row, RULE], matches[row, MATCH_FROM], matches[row, MATCH_TO] = (
        sentence,
        rule,
        start,
        end,
    )
    for column in range(SPANS, matches.shape[1]):
        matches[row, column] = -1
    return True
