"""spaCy's rule-based lemmatiser, asked about one word at a time and without a `Doc`."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from spacy.morphology import Morphology
from spacy.pipeline import Lemmatizer

from relboot.support.memo import memoised

_REMEMBERED_WORDS = 30_000  # of each kind


def follows_suffix_rules(component: object) -> bool:
    """A lookup table keeps only the hashes of its words, and some languages have rules of their own."""
    return (
        isinstance(component, Lemmatizer)
        and getattr(component.lemmatize, "__func__", None) is Lemmatizer.rule_lemmatize
    )


class _Features(NamedTuple):
    key: str

    def to_dict(self) -> dict[str, str]:
        return _as_dict(self.key)


class _Token(NamedTuple):
    """All that the rules read of a token."""

    text: str
    pos_: str
    morph: _Features
    orth: int = 0
    pos: int = 0


class _Tables(dict[str, dict[str, Any]]):
    """The original hashes a key at each look-up, and scans a list of 55,000 nouns for each candidate lemma."""

    def get_table(self, name: str, default: dict[str, Any]) -> dict[str, Any]:
        return self.get(name, default)


class Lemmatiser:
    def __init__(self, original: Lemmatizer) -> None:
        self._original = original
        self.overwrites = original.overwrite
        self._for_pos = cache(self._rules_for)
        self._by_rules = cache(lambda *kind: memoised(partial(self._ask_rules, *kind), _REMEMBERED_WORDS))

    def for_words_of(self, pos: str, features: str = "") -> Callable[[str], str]:
        """From a word of this kind to its lemma. Most kinds have no inflection to undo."""
        rules = self._for_pos(pos.lower())
        if pos in ("", "EOL", "SPACE") or rules.is_base_form(_Token("", pos, _Features(features))):
            return str.lower
        if not rules.lookups:
            return str if pos == "PROPN" else str.lower
        return self._by_rules(pos, features)

    def _ask_rules(self, pos: str, features: str, word: str) -> str:
        rules = self._for_pos(pos.lower())
        rules.cache.clear()
        return str(rules.rule_lemmatize(_Token(word, pos, _Features(features)))[0]) or word

    def _rules_for(self, pos: str) -> Any:
        rules: Any = type(self._original)(self._original.vocab, None, mode=self._original.mode)
        rules.lookups = _Tables()
        for name in ("lemma_index", "lemma_exc", "lemma_rules"):
            if entries := self._original.lookups.get_table(name, {}).get(pos):
                rules.lookups[name] = {pos: set(entries) if name == "lemma_index" else entries}
        return rules


_as_dict: Callable[[str], dict[str, str]] = cache(Morphology.feats_to_dict)
