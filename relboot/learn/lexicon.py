"""The learner's view of WordNet: the words near some keywords, and the classes of some nouns."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from relboot.spelling import fold

if TYPE_CHECKING:
    from relboot.wordnet.classes import Generaliser, WordClass


@lru_cache
def _related(keywords: str, skip_unknown: bool) -> dict[str, float]:
    from relboot.wordnet.related import related_words

    return {related.word: related.score for related in reversed(related_words(keywords, skip_unknown=skip_unknown))}


class Lexicon:
    """Without `wordnet`, a keyword is near only itself, and there are no classes."""

    def __init__(self, nouns: Mapping[str, int], *, wordnet: bool) -> None:
        self._nouns = nouns
        self._wordnet = wordnet

    def near(self, keywords: str, *, skip_unknown: bool = True) -> dict[str, float]:
        """From 0 to 1."""
        if not self._wordnet:
            return dict.fromkeys(fold(keywords).replace("_", " ").replace(",", " ").split(), 1.0)
        return _related(keywords, skip_unknown)

    @cached_property
    def _generaliser(self) -> "Generaliser":
        from relboot.wordnet.classes import Generaliser

        return Generaliser(self._nouns)

    def classes(self, fillers: Mapping[str, float]) -> "list[WordClass]":
        return self._generaliser.classes(fillers) if self._wordnet else []
