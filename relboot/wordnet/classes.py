"""From the words seen in a slot to the most general WordNet classes that fit them (Step 3 of Harabagiu et al.).

    generaliser = Generaliser(noun_frequencies)  # once for a corpus
    for found in generaliser.classes({"chairman": 40, "analyst": 12, "spokesman": 9}, negatives={"critic": 5}):
        found.name, found.members  # "PERSON", ("president", "official", ...)

Words are lemmas in lower case. A class fits when it holds much more of the slot than of the corpus at large, and few
of the negative fillers. Its members are the corpus's words that mostly mean something in it, so a rare sense (the
"dog" that is a person) brings no word in, less the subclasses that the slot avoids.
"""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from relboot.wordnet.data import Synset
from relboot.wordnet.senses import NOUN, ancestors, memberships, plain_name

_VOCABULARY = 8000  # Rarer words join a class only by being seen in the slot.
_MEMBER_SHARE = 0.6  # of an unseen word's uses must lie in the class
_FILLER_SHARE = 0.2  # is enough for a word that was seen in the slot
_LEAST_LIFT = 2.5
_AVOIDED_EXPECTATION = 3.0


@dataclass(frozen=True)
class WordClass:
    name: str  # fit for a word list: "BUSINESS_LEADER"
    synset: str  # "executive.n.01"
    definition: str
    fillers: tuple[str, ...]  # the given words that it covers, commonest first
    members: tuple[str, ...]  # those, and the corpus's other words of the class, commonest first


class Generaliser:
    """`frequencies` counts the corpus's lemmas of one part of speech: "n" for common nouns, or "v"."""

    def __init__(self, frequencies: Mapping[str, int], pos: str = NOUN) -> None:
        self._frequencies = frequencies
        self._pos = pos

    def classes(
        self,
        fillers: Mapping[str, float],
        negatives: Mapping[str, float] | None = None,
        *,
        least_fillers: int = 3,
        least_precision: float = 0.8,
    ) -> list[WordClass]:
        """Classes that share no filler, best first. A filler that none covers is best kept as a word of its own."""
        against = negatives or {}
        left = {word: _damped(count) for word, count in sorted(fillers.items()) if count > against.get(word, 0)}
        total = sum(left.values())
        found: list[WordClass] = []
        while True:
            gains = {
                synset: gain
                for synset, words in self._by_class(left, _FILLER_SHARE).items()
                if len(words) >= least_fillers
                and (gain := self._gain(synset, {word: left[word] for word in words}, total)) > 0
                and self._precision(synset, fillers, against) >= least_precision
            }
            if not gains:
                return found
            best = max(gains, key=lambda synset: (round(gains[synset], 6), len(ancestors(synset)), synset.name()))
            found.append(self._describe(best, left, fillers, against))
            left = {word: weight for word, weight in left.items() if word not in found[-1].fillers}

    def members(self, synset: Synset) -> list[str]:
        """The corpus's words that mostly mean something in this class, commonest first."""
        return self._corpus_classes.get(synset, [])

    @cached_property
    def _vocabulary(self) -> dict[str, float]:
        words = (word for word, count in self._frequencies.items() if count > 1 and len(word) > 2)
        common = heapq.nsmallest(_VOCABULARY, words, key=self._rank)
        return {word: math.sqrt(self._frequencies[word]) for word in common}

    @cached_property
    def _corpus_classes(self) -> dict[Synset, list[str]]:
        return self._by_class(self._vocabulary, _MEMBER_SHARE)

    @cached_property
    def _corpus_shares(self) -> dict[Synset, float]:
        total = sum(self._vocabulary.values())
        shares: dict[Synset, float] = defaultdict(float)
        for word, weight in self._vocabulary.items():
            for synset, share in memberships(word, self._pos).items():
                shares[synset] += share * weight / total
        return shares

    def _rank(self, word: str) -> tuple[int, str]:
        return -self._frequencies.get(word, 0), word

    def _share(self, word: str, synset: Synset) -> float:
        return memberships(word, self._pos).get(synset, 0)

    def _by_class(self, words: Mapping[str, float], least_share: float) -> dict[Synset, list[str]]:
        classes = defaultdict(list)
        for word in words:
            for synset, share in memberships(word, self._pos).items():
                if share >= least_share:
                    classes[synset].append(word)
        return classes

    def _gain(self, synset: Synset, covered: Mapping[str, float], total: float) -> float:
        """How much likelier the fillers become when the class is known."""
        if _is_vacuous(synset):
            return 0
        mass = sum(weight * math.sqrt(self._share(word, synset)) for word, weight in covered.items())
        lift = mass / total / max(self._corpus_shares.get(synset, 0), 1e-4)
        return mass * math.log(lift) if lift >= _LEAST_LIFT else 0

    def _precision(self, synset: Synset, fillers: Mapping[str, float], negatives: Mapping[str, float]) -> float:
        if not negatives:
            return 1
        right, wrong = (sum(n * self._share(w, synset) for w, n in side.items()) for side in (fillers, negatives))
        return right / (right + wrong)

    def _describe(
        self, synset: Synset, left: Mapping[str, float], fillers: Mapping[str, float], negatives: Mapping[str, float]
    ) -> WordClass:
        covered = {word: weight for word, weight in left.items() if self._share(word, synset) >= _FILLER_SHARE}
        unwanted = {word for word, count in negatives.items() if count >= fillers.get(word, 0)}
        unwanted |= self._avoided(synset, covered, negatives)
        members = {word for word in self.members(synset) if word not in unwanted} | covered.keys()
        return WordClass(
            re.sub(r"\W+", "_", plain_name(synset)).upper(),
            synset.name(),
            synset.definition(),
            tuple(sorted(covered, key=lambda word: (-fillers[word], word))),
            tuple(sorted(members, key=self._rank)),
        )

    def _avoided(self, synset: Synset, covered: Mapping[str, float], negatives: Mapping[str, float]) -> set[str]:
        """The words of subclasses that the slot shuns, or fills wrongly: relatives, among the persons of a firm."""
        members = {word: self._vocabulary[word] for word in self.members(synset)}
        scale = len(covered) / (sum(members.values()) or 1)
        avoided: set[str] = set()
        for subclass, words in self._by_class(members, _MEMBER_SHARE).items():
            if synset in ancestors(subclass):
                seen = sum(word in covered for word in words)
                wrong = sum(word in negatives and word not in covered for word in words)
                expected = scale * sum(members[word] for word in words)
                if (expected >= _AVOIDED_EXPECTATION and seen < expected / 5) or wrong > seen + 1:
                    avoided.update(words)
        return avoided


def _damped(count: float) -> float:
    """Many different words speak for a class more than one word many times."""
    return math.log2(1 + count)


def _is_vacuous(synset: Synset) -> bool:
    """Entity, object, abstraction and their like: the tops that only gather other tops."""
    return synset.lexname() == "noun.Tops" and any(child.lexname() == "noun.Tops" for child in synset.hyponyms())
