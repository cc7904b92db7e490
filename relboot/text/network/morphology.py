"""Part of speech and lemma as a function of word and tag, asked of the pipeline's components once for each pair."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from spacy.language import Language
from spacy.pipeline import AttributeRuler, Lemmatizer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from relboot.text.components import forgetting

Tagged = tuple[str, str]  # word, tag
Reading = tuple[str, str, str]  # lemma or "", part of speech, features

_REMEMBERED_PAIRS = 100_000
# An attribute ruler may look at the parse, which is not there. For these tags the label is nearly always the same.
_USUAL_DEPS = {"MD": "aux", "WDT": "nsubj"}
_NOT_OF_THE_WORD = {"TAG", "DEP", "IS_SPACE"}
_ANY_WORD = "\0"


class Morphology:
    def __init__(self, nlp: Language, ruler: AttributeRuler, lemmatizer: Lemmatizer) -> None:
        self._nlp = nlp
        self._ruler = ruler
        self._lemmatizer = _with_sets(lemmatizer)
        self._named = _named_words(ruler)
        self._reading_of_tag = cache(lambda tag: self._ask_ruler([(_ANY_WORD, tag)])[0])
        self._known: dict[Tagged, tuple[str, str]] = {}

    def of(self, pairs: Sequence[Tagged]) -> list[tuple[str, str]]:
        """For each word and tag, the lemma and the part of speech."""
        if len(self._known) > _REMEMBERED_PAIRS:
            self._known.clear()
        if new := list(dict.fromkeys(pair for pair in pairs if pair not in self._known)):
            self._known.update(zip(new, self._analyse(new), strict=True))
        return [self._known[pair] for pair in pairs]

    def _analyse(self, pairs: Sequence[Tagged]) -> list[tuple[str, str]]:
        pairs = [(_with_plain_apostrophe(word), tag) for word, tag in pairs]
        # The ruler is slow, and treats alike all the words that its patterns do not name.
        named = [pair for pair in pairs if self._named.search(pair[0].lower())]
        readings = dict(zip(named, self._ask_ruler(named), strict=True))
        lemmas, pos, features = zip(
            *(readings.get(pair) or self._reading_of_tag(pair[1]) for pair in pairs), strict=True
        )
        doc = Doc(Vocab(), [word for word, _ in pairs], lemmas=list(lemmas), pos=list(pos), morphs=list(features))
        doc = self._lemmatizer(doc)
        self._lemmatizer.cache.clear()
        return [(token.lemma_ or token.text, token.pos_) for token in doc]

    def _ask_ruler(self, pairs: Sequence[Tagged]) -> list[Reading]:
        with forgetting(self._nlp):
            doc = Doc(self._nlp.vocab, [word for word, _ in pairs])
            for token, (_, tag) in zip(doc, pairs, strict=True):
                token.tag_, token.dep_ = tag, _USUAL_DEPS.get(tag, "")
            # Neighbours here are strangers, so patterns of several tokens do not apply.
            single_words = [match for match in self._ruler.match(doc) if match[3] - match[2] == 1]
            self._ruler.set_annotations(doc, single_words)  # type: ignore[no-untyped-call]
            return [(token.lemma_, token.pos_, str(token.morph)) for token in doc]


def _with_sets(lemmatizer: Lemmatizer) -> Lemmatizer:
    """A copy. The original scans a list of 55,000 nouns for each candidate lemma."""
    copy = type(lemmatizer)(lemmatizer.vocab, None, mode=lemmatizer.mode, overwrite=lemmatizer.overwrite)
    for name in lemmatizer.lookups.tables:
        table = lemmatizer.lookups.get_table(name)
        entries = {pos: set(lemmas) for pos, lemmas in table.items()} if name == "lemma_index" else dict(table)
        copy.lookups.add_table(name, entries)
    return copy


def _named_words(ruler: AttributeRuler) -> re.Pattern[str]:
    """Finds at least the lower-case words that some pattern tells from the others."""
    words: set[str] = set()
    regexes = []
    rules: list[Any] = ruler.patterns
    patterns = [pattern for rule in rules for pattern in rule["patterns"]]
    for pattern in patterns:
        if len(pattern) > 1 and not any("OP" in token for token in pattern):
            continue
        for test in (test for token in pattern for test in token.items() if test[0] not in _NOT_OF_THE_WORD):
            match test:
                case "LOWER", str(word):
                    words.add(word)
                case "LOWER", {"IN": listed}:
                    words.update(listed)
                case "LOWER", {"REGEX": str(regex)} if "(" not in regex:
                    regexes.append(regex)
                case _:
                    return re.compile("")
    return re.compile("|".join([f"^(?:{'|'.join(map(re.escape, sorted(words)))})$", *regexes]))


def _with_plain_apostrophe(word: str) -> str:
    """The patterns for "'s" and "'ve" know only that spelling."""
    return "'" + word[1:] if word[0] == "’" and len(word) > 1 else word
