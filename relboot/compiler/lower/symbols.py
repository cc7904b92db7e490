"""The alphabet of the scan: any unit, an entity type, a term, or a long word list."""

from collections.abc import Iterable
from functools import cache
from itertools import compress, count, filterfalse

import numpy as np

from relboot.compiler import tables as t
from relboot.compiler.lower.predicates import Predicates
from relboot.compiler.needs import Need
from relboot.text.batch import Ints

# A list this short becomes one edge a term, which lets rules with overlapping lists share states.
_SPELT_OUT = 8
_LONGEST_SORTED = 10_000


class Symbols:
    """Made once all tests are lowered, and with every need that will be asked about."""

    def __init__(self, predicates: Predicates, needs: Iterable[Need]) -> None:
        for need in dict.fromkeys(needs):
            predicates.word_lists[need.terms]
            for entity_type in sorted(need.entity_types):
                predicates.type_symbol(entity_type)
        self._predicates = predicates
        # One list may have a million terms. Those that are in no other come last, and are neither sorted nor indexed.
        longest = max(predicates.word_lists, key=len, default=frozenset[str]())
        self._long = longest if len(longest) > _LONGEST_SORTED else frozenset[str]()
        indexed = frozenset[str]().union(*(terms for terms in predicates.word_lists if terms is not self._long))
        self._places = {term: place for place, term in enumerate(sorted(indexed))}
        rest = getattr(self._long, "as_read", ()) or self._long
        self.terms = [*self._places, *filterfalse(indexed.__contains__, rest)]
        self._first_term = 1 + len(predicates.entity_types)
        self._first_list = self._first_term + len(self.terms)
        self.count = self._first_list + len(predicates.word_lists)
        self.numbers = cache(self._numbers)
        members = list(map(self.numbers, predicates.word_lists))
        bounds = np.cumsum([0, *map(len, members)], dtype=np.int32)
        self.word_lists = t.Lists(bounds, np.concatenate([np.empty(0, np.int32), *members]))

    def _numbers(self, terms: frozenset[str]) -> Ints:
        """Of those that have one, in order."""
        if terms is self._long:
            shared = [place for term, place in self._places.items() if term in terms]
            return np.append(np.array(shared, np.int32), np.arange(len(self._places), len(self.terms), dtype=np.int32))
        if any(term in self._long and term not in self._places for term in terms):
            return np.fromiter(compress(count(), map(terms.__contains__, self.terms)), np.int32)
        return np.array(sorted(self._places[term] for term in terms if term in self._places), np.int32)

    def of(self, need: Need | None) -> list[int]:
        if need is None:
            return [t.ANY_SYMBOL]
        types = sorted(map(self._predicates.type_symbol, need.entity_types))
        word_list = self._predicates.word_lists[need.terms]
        if len(need.terms) > _SPELT_OUT:
            return [*types, self._first_list + word_list]
        return [*types, *(self._first_term + term for term in self.numbers(need.terms).tolist())]

    def lists_by_term(self) -> t.Lists:
        bounds, terms = self.word_lists
        sizes = np.diff(bounds)
        is_long = np.repeat(sizes > _SPELT_OUT, sizes)
        owners = np.repeat(self._first_list + np.arange(len(sizes)), sizes)
        return t.grouped(terms[is_long], owners[is_long], len(self.terms))
