"""Builds linear patterns in their simplest form: flat, without `never` or `{}` inside, with literals in one `Words`."""

from collections.abc import Iterable
from functools import lru_cache

from relboot.compiler.normal import (
    ANY_UNIT,
    AllOf,
    AnyOf,
    Capture,
    Choice,
    Look,
    Not,
    Pattern,
    Repeat,
    Series,
    Terms,
    Test,
    Unit,
    Words,
)

EMPTY = Series(())
NEVER = Choice(())

# A longer list stays apart in `$LIST | "word"`, or each rule that adds a word to it would hold a copy.
_LONGEST_COPIED = 200


def words(terms: Iterable[str]) -> Pattern:
    listed = Terms(as_read := tuple(terms))
    listed.as_read = as_read
    return Unit(Words(listed)) if listed else NEVER


def series(items: Iterable[Pattern]) -> Pattern:
    flat = [part for item in items for part in (item.items if isinstance(item, Series) else (item,))]
    if NEVER in flat:
        return NEVER
    return flat[0] if len(flat) == 1 else Series(tuple(flat))


def choice(branches: Iterable[Pattern]) -> Pattern:
    flat = [part for branch in branches for part in (branch.branches if isinstance(branch, Choice) else (branch,))]
    literals = [branch.test for branch in flat if isinstance(branch, Unit) and isinstance(branch.test, Words)]
    others = [branch for branch in flat if not is_words(branch)]
    merged = [*map(Unit, _merged(literals)), *dict.fromkeys(others)]
    return merged[0] if len(merged) == 1 else Choice(tuple(merged))


def repeat(item: Pattern, least: int, most: int | None, lazy: bool = False) -> Pattern:
    if most == 0 or item == EMPTY or (item == NEVER and least == 0):
        return EMPTY
    return item if item == NEVER or least == most == 1 else Repeat(item, least, most, lazy and least != most)


def capture(name: str, item: Pattern) -> Pattern:
    return item if item in (EMPTY, NEVER) else Capture(name, item)


def look(test: Look) -> Pattern:
    if test.item in (EMPTY, NEVER):
        return EMPTY if (test.item == EMPTY) != test.negated else NEVER
    return test


def is_words(pattern: object) -> bool:
    return isinstance(pattern, Unit) and isinstance(pattern.test, Words)


def all_of(tests: Iterable[Test]) -> Test:
    flat = dict.fromkeys(part for test in tests for part in (test.tests if isinstance(test, AllOf) else (test,)))
    return next(iter(flat)) if len(flat) == 1 else AllOf(tuple(flat))


def any_of(tests: Iterable[Test]) -> Test:
    flat = dict.fromkeys(part for test in tests for part in (test.tests if isinstance(test, AnyOf) else (test,)))
    literals = [test for test in flat if isinstance(test, Words)]
    merged: list[Test] = [*_merged(literals), *(test for test in flat if not isinstance(test, Words))]
    return merged[0] if len(merged) == 1 else AnyOf(tuple(merged))


def none_of(tests: list[Test]) -> Test:
    return Not(any_of(tests)) if tests else ANY_UNIT


def _merged(lists: list[Words]) -> list[Words]:
    distinct = dict.fromkeys(lists)
    short = frozenset(each for each in distinct if len(each.terms) <= _LONGEST_COPIED)
    long = [each for each in distinct if each not in short]
    return [_union(short), *long] if len(short) > 1 else [*short, *long]


@lru_cache(maxsize=1024)
def _union(lists: frozenset[Words]) -> Words:
    return Words(Terms(term for each in lists for term in each.terms))
