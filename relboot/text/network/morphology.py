"""spaCy's attribute ruler and lemmatiser, without a `Doc`.

Each token of each pattern is a bit. A word, a tag and a parser label each pass a set of these tests, which is worked
out once, and a token passes those that all three do.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.pipeline import AttributeRuler

from relboot.support.memo import memoised
from relboot.support.numbering import Numbering
from relboot.text.batch import Ints, strings_at
from relboot.text.lemmatiser import Lemmatiser
from relboot.text.model_input import ModelInput
from relboot.text.network.lanes import Indices
from relboot.text.stages import upper_keys

_REMEMBERED_WORDS = 100_000
_SETTABLE = frozenset({"TAG", "POS", "MORPH", "LEMMA"})
_TESTABLE = frozenset({"ORTH", "TEXT", "LOWER", "TAG", "DEP", "IS_SPACE"})
_OPERATORS = frozenset({"IN", "NOT_IN", "REGEX"})


class _Pattern(NamedTuple):
    tokens: list[dict[str, Any]]
    target: int
    attributes: dict[str, str]


class _Reading(NamedTuple):
    """What follows from the patterns that apply to a token."""

    tag: str  # "" leaves the tagger's
    pos: str
    lemma_of: Callable[[str], str]


def is_supported(ruler: AttributeRuler) -> bool:
    """Whether its patterns have fixed lengths, test words, tags and parser labels, and set only the morphology."""
    return all(
        _SETTABLE.issuperset(pattern.attributes)
        and -len(pattern.tokens) <= pattern.target < len(pattern.tokens)
        and all(_is_plain(*test) for token in pattern.tokens for test in token.items())
        for pattern in _patterns(ruler)
    )


def _is_plain(attribute: str, value: Any) -> bool:
    if isinstance(value, dict):
        operands = upper_keys(value)
        words = [*operands.get("IN", ()), *operands.get("NOT_IN", ()), operands.get("REGEX", "")]
        return attribute in _TESTABLE and _OPERATORS.issuperset(operands) and all(isinstance(w, str) for w in words)
    return value is False if attribute == "IS_SPACE" else attribute in _TESTABLE and isinstance(value, str)


def _patterns(ruler: AttributeRuler) -> list[_Pattern]:
    """In the order in which they apply, without those that need white space, which is never a token."""
    rules: list[Any] = ruler.patterns
    patterns = []
    for rule, attributes in zip(rules, ruler.attrs, strict=True):
        for tokens in ([upper_keys(token) for token in pattern] for pattern in rule["patterns"]):
            if not any(token.get("IS_SPACE") is True and "OP" not in token for token in tokens):
                values = upper_keys(attributes).items()
                named = {key: ruler.vocab.strings[value] if key in _SETTABLE else "" for key, value in values}
                patterns.append(_Pattern(tokens, rule["index"], named))
    return patterns


class _Tests:
    """Those on one attribute."""

    def __init__(self, tokens: Sequence[Mapping[str, Any]], attribute: str) -> None:
        self._unasked = 0
        self._listed: defaultdict[str, int] = defaultdict(int)
        self._others: list[tuple[int, Callable[[str], object]]] = []
        for place, token in enumerate(tokens):
            value, bit = token.get(attribute, {}), 1 << place
            operands = {"IN": [value]} if isinstance(value, str) else upper_keys(value)
            if not operands:
                self._unasked |= bit
            elif "IN" in operands:
                for word in filter(_filter(operands), operands["IN"]):
                    self._listed[word] |= bit
            else:
                self._others.append((bit, _filter(operands)))

    def passed_by(self, value: str) -> int:
        passed = self._unasked | self._listed.get(value, 0)
        for bit, test in self._others:
            if test(value):
                passed |= bit
        return passed


def _filter(operands: Mapping[str, Any]) -> Callable[[str], object]:
    search, barred = re.compile(operands.get("REGEX", "")).search, frozenset(operands.get("NOT_IN", ()))
    return (lambda value: value not in barred and search(value)) if barred else search


class Morphology:
    def __init__(self, ruler: AttributeRuler, lemmatiser: Lemmatiser) -> None:
        self._lemmatiser = lemmatiser
        patterns = _patterns(ruler)
        tokens = [token for pattern in patterns for token in pattern.tokens]
        self._lower, self._orth, self._text = (_Tests(tokens, attribute) for attribute in ("LOWER", "ORTH", "TEXT"))
        self._by_tag, self._by_dep = (lru_cache(None)(_Tests(tokens, name).passed_by) for name in ("TAG", "DEP"))
        self._by_word = memoised(self._passed_by_word, _REMEMBERED_WORDS)
        self._reading = lru_cache(_REMEMBERED_WORDS)(self._reading_of)
        self._settings: dict[int, dict[str, str]] = {}  # by the bit of a pattern's target
        self._long: dict[int, tuple[int, int]] = {}  # by the bit of its first token: its length, and its target
        self._single = self._openers = 0
        first = 0
        for own, target, attributes in patterns:
            self._settings[1 << first + target % len(own)] = attributes
            if len(own) == 1:
                self._single |= 1 << first
            else:
                self._openers |= 1 << first
                self._long[1 << first] = len(own), target % len(own)
            first += len(own)

    def of(self, shown: ModelInput, tags: Sequence[str], deps: Sequence[str]) -> tuple[list[str], list[str], list[str]]:
        """The lemma, the part of speech and the tag of each token. Tokens that are alike share the work."""
        words = [word for word, _, _ in shown.forms]
        word_tests, all_tags, all_deps = Numbering[int](), Numbering[str](), Numbering[str]()
        of_form, tag = word_tests.numbers(map(self._by_word, words)), all_tags.numbers(tags)
        kinds, kind = _combinations(of_form[shown.form], tag, all_deps.numbers(deps))
        by_tag, by_dep = list(map(self._by_tag, all_tags)), list(map(self._by_dep, all_deps))
        passed = [word_tests.listed[word] & by_tag[own_tag] & by_dep[dep] for word, own_tag, dep in kinds]
        applied, reading = self._applied(passed, kind, shown.bounds)
        readings = list(map(self._reading, applied))
        uses, use = _combinations(reading, shown.form)
        lemmas = [readings[own].lemma_of(words[form]) for own, form in uses]
        set_tags = np.array([all_tags[own.tag] if own.tag else -1 for own in readings], np.int32)[reading]
        return (
            strings_at(lemmas, use),
            strings_at([own.pos for own in readings], reading),
            strings_at(all_tags.listed, np.where(set_tags < 0, tag, set_tags)),
        )

    def _applied(self, passed: Sequence[int], kind: Indices, bounds: Indices) -> tuple[list[int], Ints]:
        """The sets of patterns that match with a token as their target, and which set is each token's."""
        applied, edges = Numbering[int](), set(bounds.tolist())
        own = applied.numbers(tests & self._single for tests in passed)[kind]
        opens = np.array([tests & self._openers > 0 for tests in passed], np.bool_)
        for first in np.flatnonzero(opens[kind]).tolist():
            for bit in _bits(passed[kind.item(first)] & self._openers):
                length, target = self._long[bit]
                for step in range(1, length):
                    if first + step in edges or not passed[kind.item(first + step)] & bit << step:
                        break
                else:
                    own[first + target] = applied[applied.listed[own[first + target]] | bit << target]
        return applied.listed, own

    def _passed_by_word(self, word: str) -> int:
        passed = self._lower.passed_by(word.lower()) & self._orth.passed_by(word) & self._text.passed_by(word)
        if word[0] == "’" and len(word) > 1:  # The patterns for "'s" and "'ve" know only that spelling.
            passed |= self._passed_by_word("'" + word[1:])
        return passed

    def _reading_of(self, applied: int) -> _Reading:
        attributes = {key: value for bit in _bits(applied) for key, value in self._settings[bit].items()}
        tag, pos, features, lemma = (attributes.get(key, "") for key in ("TAG", "POS", "MORPH", "LEMMA"))
        if lemma and not self._lemmatiser.overwrites:
            return _Reading(tag, pos, lambda _: lemma)
        # spaCy gives a verb no lemma once the parse makes it an auxiliary, and "become" would miss "became known".
        is_verb = pos == "AUX" and any(self._settings[bit].get("POS") == "VERB" for bit in _bits(applied))
        return _Reading(tag, pos, self._lemmatiser.for_words_of("VERB" if is_verb else pos, features))


def _combinations(*columns: NDArray[np.integer]) -> tuple[list[tuple[int, ...]], Indices]:
    """The distinct rows, and the place of each row among them."""
    sizes = [int(column.max(initial=0)) + 1 for column in columns]
    distinct, places = np.unique(np.ravel_multi_index(columns, sizes), return_inverse=True)
    return list(zip(*(column.tolist() for column in np.unravel_index(distinct, sizes)), strict=True)), places


def _bits(number: int) -> list[int]:
    """From the lowest up."""
    bits = []
    while number:
        bits.append(number & -number)
        number &= number - 1
    return bits
