"""The attempts of a linear rule."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relboot.compiler import forms
from relboot.compiler import normal as n
from relboot.compiler.walk import affirmed, descend
from relboot.workbench.explain.attempts import HERE, PLAIN, Attempt, easings, weight

_WIDEST_STAND_IN = 4
_LONGEST_OPENING = 10
# Each cut compiles the rule several times over, so a huge rule gets fewer: its cuts times its parts stay under this.
_BUDGET = 10_000
_FEWEST_CUTS = 8
_PIECE = re.compile(r"\w+|\S")
_INTRUSION = n.Capture(HERE, n.Repeat(n.Unit(n.ANY_UNIT), 1, _WIDEST_STAND_IN))
_INTRUSION_COST = 1.2 * PLAIN  # More than an entity of another type, less than a unit that has nothing right.


class _Cut(NamedTuple):
    """One way through a pattern, parted at one test. `names` capture that test."""

    before: n.Pattern
    leaf: n.Unit | n.Anchor | n.Look
    after: n.Pattern
    names: tuple[str, ...] = ()
    optional: bool = False
    opens_option: bool = False  # Then its failure alone does not stop the rule.

    def between(self, first: n.Pattern, last: n.Pattern) -> "_Cut":
        return self._replace(before=forms.series([first, self.before]), after=forms.series([self.after, last]))

    def up_to(self, stand_in: n.Pattern) -> n.Pattern:
        for name in self.names:
            stand_in = forms.capture(name, stand_in)
        return forms.series([self.before, stand_in])

    def around(self, stand_in: n.Pattern) -> n.Pattern:
        return forms.series([self.up_to(stand_in), self.after])


def sequence_attempts(
    pattern: n.Pattern, level: n.Level, entity_types: frozenset[str], length: int
) -> Iterator[Attempt]:
    """`length` is the sentence's, in tokens: no match gets further than that."""
    cuts = sorted(_cuts(pattern, length), key=lambda cut: cut.optional)
    for cut in cuts[: max(_BUDGET // sum(1 for _ in descend(pattern)), _FEWEST_CUTS)]:
        yield from (attempt for attempt in _at(cut, level, entity_types) if attempt.whole or not cut.opens_option)


def openings(pattern: n.Pattern) -> Iterator[n.Pattern]:
    """The pattern's beginnings that take a unit, up to the first that asks something of it."""
    items = pattern.items if isinstance(pattern, n.Series) else ()
    for count in range(1, min(len(items), _LONGEST_OPENING)):
        if _shortest(opening := forms.series(items[:count])):
            yield opening
            if weight(opening) >= PLAIN:
                return


def _at(cut: _Cut, level: n.Level, entity_types: frozenset[str]) -> Iterator[Attempt]:
    leaf, reached = cut.leaf, cut.up_to(cut.leaf)
    before, own, after = weight(cut.before), weight(leaf), weight(cut.after)
    total = before + own + after or PLAIN
    if not isinstance(leaf, n.Unit):
        yield Attempt("context", cut.around(forms.EMPTY), leaf, (before + after) / total, True)
        yield Attempt("context", cut.before, leaf, before / total, False, reached)
        return
    after_gap = _ends_in_gap(cut.before)
    for trouble, test, failed, cost in easings(leaf.test, level, entity_types):
        if after_gap and cost > own:  # After a gap, no one unit is in the test's place.
            continue
        unit = n.Unit(test)
        wide = forms.repeat(unit, 1, _width(leaf.test) if cost > own else 1)
        yield Attempt(trouble, cut.around(n.Capture(HERE, wide)), leaf, 1 - cost / total, True, None, failed)
        passed = (before + own - cost) / total
        yield Attempt(trouble, cut.up_to(n.Capture(HERE, unit)), leaf, passed, False, reached, failed)
    if before and own and not after_gap:
        parted = cut._replace(before=forms.series([cut.before, _INTRUSION]))
        yield Attempt("between", parted.around(leaf), leaf, 1 - _INTRUSION_COST / total, True)
    yield Attempt("absent", cut.before, leaf, (before - PLAIN / 3) / total, False, reached)


def _width(test: n.Test) -> int:
    """The most units that a test takes, within reason."""
    lists = (part.terms for part in affirmed(test) if isinstance(part, n.Words))
    pieces = (len(_PIECE.findall(term)) for terms in lists for term in (terms if len(terms) < 100 else ()))
    return min(max(pieces, default=1), _WIDEST_STAND_IN)


def _ends_in_gap(pattern: n.Pattern) -> bool:
    match pattern:
        case n.Series() if pattern.items:
            return _ends_in_gap(pattern.items[-1])
        case n.Capture():
            return _ends_in_gap(pattern.item)
        case n.Repeat(item=n.Unit(test=test)):
            return pattern.least != pattern.most and not any(affirmed(test))
    return False


def _cuts(pattern: n.Pattern, length: int) -> Iterator[_Cut]:
    match pattern:
        case n.Series(items):
            for place, item in enumerate(items):
                if _shortest(n.Series(items[:place])) > length:
                    return
                for cut in _cuts(item, length):
                    yield cut.between(forms.series(items[:place]), forms.series(items[place + 1 :]))
        case n.Capture(name, item):
            for cut in _cuts(item, length):
                before, after = forms.capture(name, cut.before), forms.capture(name, cut.after)
                yield cut._replace(before=before, after=after, names=(*cut.names, name))
        case n.Choice(branches):
            tests = [branch.test for branch in branches if isinstance(branch, n.Unit)]
            if tests:
                yield _Cut(forms.EMPTY, n.Unit(forms.any_of(tests)), forms.EMPTY)
            yield from (cut for branch in branches if not isinstance(branch, n.Unit) for cut in _cuts(branch, length))
        case n.Repeat():
            yield from _turns(pattern, length)
        case _:
            yield _Cut(forms.EMPTY, pattern, forms.EMPTY)


def _turns(repeat: n.Repeat, length: int) -> Iterator[_Cut]:
    """The cuts of each required turn, or else of the first."""
    for done in range(min(max(repeat.least, 1), length + 1)):
        before = forms.repeat(repeat.item, done, done)
        after = forms.repeat(repeat.item, max(repeat.least - done - 1, 0), repeat.most and repeat.most - done - 1)
        for cut in _cuts(repeat.item, length):
            if not repeat.least:
                cut = cut._replace(optional=True, opens_option=cut.opens_option or not _shortest(cut.before))
            yield cut.between(before, after)


def _shortest(pattern: n.Pattern) -> int:
    match pattern:
        case n.Series():
            return sum(map(_shortest, pattern.items))
        case n.Choice():
            return min(map(_shortest, pattern.branches), default=0)
        case n.Capture():
            return _shortest(pattern.item)
        case n.Repeat():
            return pattern.least * _shortest(pattern.item)
    return int(isinstance(pattern, n.Unit))
