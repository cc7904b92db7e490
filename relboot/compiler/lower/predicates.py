"""Tests on a unit, lowered to branching programs over numbered word lists, types, values and regexes."""

from typing import NamedTuple

from relboot.compiler import normal as n
from relboot.compiler import tables as t
from relboot.compiler.walk import affirmed
from relboot.support.numbering import Numbering
from relboot.text import batch

_TRAIT_BITS: dict[n.Trait, int] = {
    "NG": batch.NOUN_GROUP,
    "VG": batch.VERB_GROUP,
    "P": batch.PREPOSITION,
    "active": batch.ACTIVE,
    "passive": batch.PASSIVE,
    "negated": batch.NEGATED,
}


class Way(NamedTuple):
    """One way to pass a test: by a literal of `words`, which may be several units, or else by one unit."""

    words: n.Terms | None
    rest: n.Test


def ways(test: n.Test) -> list[Way]:
    if isinstance(test, n.Words):
        return [Way(test.terms, n.ANY_UNIT)]
    if not _names_words(test):
        return [Way(None, test)]
    if isinstance(test, n.AnyOf):
        return [way for part in test.tests for way in ways(part)]
    assert isinstance(test, n.AllOf)
    others = list(test.tests)
    leader = others.pop(next(place for place, part in enumerate(others) if _names_words(part)))
    return [Way(way.words, n.AllOf((way.rest, *others))) for way in ways(leader)]


def _names_words(test: n.Test) -> bool:
    return any(isinstance(part, n.Words) for part in affirmed(test))


def names_group(test: n.Test) -> bool:
    return any(isinstance(part, n.Has) and part.trait in ("NG", "VG", "P") for part in affirmed(test))


def names_entity(test: n.Test) -> bool:
    return any(isinstance(part, n.IsEntity) for part in affirmed(test))


def names_denial(test: n.Test) -> bool:
    return n.Has("negated") in affirmed(test)


def asks_for_name(test: n.Test) -> bool:
    """Such a test goes by an entity's label, and so does an argument that captures it."""
    return n.Has("named") in affirmed(test)


class Predicates:
    """Equal tests share their rows."""

    def __init__(self) -> None:
        self.rows = Numbering[tuple[int, ...]]()
        self.word_lists = Numbering[frozenset[str]]()
        self.entity_types = Numbering[str]()
        self.values = Numbering[str]()
        self.regexes = Numbering[str]()
        self.attributes: set[int] = set()

    def type_symbol(self, entity_type: str) -> int:
        return self.entity_types[entity_type] + 1

    def ask(self, question: int, subject: int, value: int, if_true: int, if_false: int) -> int:
        return self.rows[question, subject, value, if_true, if_false]

    def add(self, test: n.Test, if_true: int = t.HOLDS, if_false: int = t.FAILS, *, unsettled: bool = False) -> int:
        """The first row of the test's program. With `unsettled`, such a name passes for any type of name."""
        match test:
            case n.Not():
                return self.add(test.test, if_false, if_true)
            case n.AllOf():
                for part in reversed(test.tests):
                    if_true = self.add(part, if_true, if_false, unsettled=unsettled)
                return if_true
            case n.AnyOf():
                for part in reversed(test.tests):
                    if_false = self.add(part, if_true, if_false, unsettled=unsettled)
                return if_false
            case n.Words():
                return self.ask(t.IN_LIST, 0, self.word_lists[test.terms], if_true, if_false)
            case n.IsEntity():
                also = batch.UNSETTLED if unsettled and test.label in batch.NAME_TYPES else 0
                return self.ask(t.IS_TYPE, also, self.type_symbol(test.label), if_true, if_false)
            case n.Has("named"):
                return self.ask(t.IS_NAMED, 0, 0, if_true, if_false)
            case n.Has():
                return self.ask(t.HAS_TRAIT, 0, _TRAIT_BITS[test.trait], if_true, if_false)
        attribute = t.ATTRIBUTES.index(test.attribute)
        self.attributes.add(attribute)
        if isinstance(test, n.Equals):
            return self.ask(t.EQUALS, attribute, self.values[test.value], if_true, if_false)
        return self.ask(t.MATCHES, attribute, self.regexes[test.source], if_true, if_false)
