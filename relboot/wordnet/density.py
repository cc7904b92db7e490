"""Steps 1 to 5 of Algorithm 1: the keywords' concepts, chosen by what their hierarchies and glosses share."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from relboot.wordnet.data import Synset, wordnet
from relboot.wordnet.glosses import gloss_words, rarity
from relboot.wordnet.keywords import Keyword
from relboot.wordnet.links import Reach, wordnet_links
from relboot.wordnet.senses import ADJECTIVE, NOUN, VERB, pos_of, senses, words_of

Concepts = dict[Synset, Reach]

_HIERARCHY = ("hypernym", "hyponym", "morphological", "member")
_COLLOCATION_SCORE = 0.4


def choose_senses(keywords: Sequence[Keyword]) -> list[Concepts]:
    """For each keyword, the denser half of its senses, and the phrases that hold it and fit the other keywords."""
    chosen = []
    for keyword in keywords:
        others = [other for other in keywords if other is not keyword]
        densities = {synset: _fit(synset, others) for synset in keyword.senses}
        densest = max(densities.values()) or 1
        scores = {s: keyword.senses[s] ** 0.25 * (0.4 + densities[s] / densest) for s in keyword.senses}
        ranked = sorted(scores, key=lambda synset: (-scores[synset], synset))
        kept = [*ranked[: max(4, math.ceil(len(ranked) / 2))], max(keyword.senses, key=keyword.senses.__getitem__)]
        concepts = {s: Reach(scores[s] / scores[ranked[0]], (keyword.text, "sense", s.name())) for s in kept}
        for synset in _collocations(keyword.text):
            if _fit(synset, others) >= densest / 2:
                concepts.setdefault(synset, Reach(_COLLOCATION_SCORE, (keyword.text, "collocational", synset.name())))
        chosen.append(concepts)
    return chosen


def _fit(synset: Synset, others: Sequence[Keyword]) -> float:
    return sum(max(density(synset, s) * likelihood**0.25 for s, likelihood in k.senses.items()) for k in others)


def _collocations(word: str) -> Iterator[Synset]:
    for name in sorted(name for name in wordnet().all_lemma_names() if word in name):
        if "_" in name and word in name.split("_"):
            for pos in (NOUN, VERB):
                yield from senses(name.replace("_", " "), pos)


def density(first: Synset, second: Synset) -> float:
    """The cosine between the words around two concepts."""
    one, other = _surroundings(first), _surroundings(second)
    return sum(weight * other[word] for word, weight in one.items() if word in other)


@cache
def _surroundings(synset: Synset) -> dict[str, float]:
    """The nouns and verbs of the concepts within two steps and of their glosses; near and rare ones weigh most."""
    nearness = {synset: 1.0}
    for _ in range(2):
        for concept, weight in list(nearness.items()):
            for link in wordnet_links(concept):
                if link.kind in _HIERARCHY:
                    nearness[link.target] = max(nearness.get(link.target, 0), weight * link.weight * 0.7)
    weights: dict[str, float] = defaultdict(float)
    for concept, weight in nearness.items():
        own = words_of(concept) if pos_of(concept) != ADJECTIVE else []
        for word in dict.fromkeys([*own, *(lemma for lemma, _ in gloss_words(concept))]):
            weights[word] += weight * rarity(word)
    length = math.sqrt(sum(weights.values())) or 1
    return {word: math.sqrt(weight) / length for word, weight in weights.items()}
