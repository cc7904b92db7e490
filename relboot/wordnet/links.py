"""WordNet as a weighted graph: its own links, and the four kinds that Harabagiu et al. add to them."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from relboot.wordnet.data import Synset
from relboot.wordnet.glosses import defined_with, genus, gloss_words, is_function_word, rarity
from relboot.wordnet.senses import NOUN, pos_of, senses, word_of, words_of

_DECAY = 0.85  # of any step, so that long paths lose to short ones


class Link(NamedTuple):
    kind: str
    target: Synset
    weight: float  # how much of the meaning survives the step


class Reach(NamedTuple):
    """How a concept was reached: `path` alternates concepts and kinds of link, and ends in the concept."""

    score: float
    path: tuple[str, ...]

    def then(self, link: Link) -> "Reach":
        return Reach(self.score * link.weight * _DECAY, (*self.path, link.kind, link.target.name()))

    def __str__(self) -> str:
        steps = zip(self.path[1::2], self.path[2::2], strict=True)
        return self.path[0] + "".join(f" -{kind}-> {concept}" for kind, concept in steps)


@cache
def wordnet_links(synset: Synset) -> tuple[Link, ...]:
    hyponyms = synset.hyponyms()
    lemmas = synset.lemmas()
    groups = [
        ("hyponym", hyponyms, _spread(0.85, len(hyponyms))),
        ("similar", synset.verb_groups() + synset.similar_tos(), 0.8),
        ("entails", synset.entailments() + synset.causes(), 0.7),
        ("antonym", [other.synset() for lemma in lemmas for other in lemma.antonyms()], 0.7),
        ("morphological", [other.synset() for lemma in lemmas for other in lemma.pertainyms()], 0.9),
        ("member", synset.member_meronyms() + synset.member_holonyms(), 0.6),
    ]
    found = [Link(kind, target, weight) for kind, targets, weight in groups for target in targets]
    found += [Link("hypernym", parent, _spread(0.8, len(parent.hyponyms()))) for parent in synset.hypernyms()]
    for lemma in lemmas:
        typical = senses(word_of(lemma), pos_of(synset)).get(synset, 0) >= 0.2 or lemma == lemmas[0]
        for other in lemma.derivationally_related_forms():
            found.append(Link("morphological", other.synset(), 0.9 if typical else 0.7))
    return tuple(sorted(set(found)))


def derivations(synset: Synset) -> list[Link]:
    return [link for link in wordnet_links(synset) if link.kind == "morphological"]


def _spread(weight: float, children: int) -> float:
    """A concept with many children says little about each."""
    return weight * min(1, float((6 / max(children, 1)) ** 0.25))


@cache
def gloss_links(synset: Synset) -> tuple[Link, ...]:
    """To the concepts of its definition, and to those of the words of its phrases (collocational)."""
    head = genus(synset)
    found = [
        Link("gloss", sense, (0.75 if word == head else 0.65) * (0.6 + 0.4 * rarity(word[0])) * likelihood)
        for word in gloss_words(synset)
        for sense, likelihood in _likely(*word)
    ]
    for phrase in words_of(synset):
        if " " in phrase:
            last = phrase.rpartition(" ")[2]
            if not is_function_word(last):
                found += [Link("collocational", sense, 0.6 * likelihood) for sense, likelihood in _likely(last, NOUN)]
    return tuple(found)


def _likely(word: str, pos: str) -> Iterator[tuple[Synset, float]]:
    """Senses, each with its likelihood beside the commonest."""
    probabilities = senses(word, pos)
    for sense, probability in probabilities.items():
        yield sense, (probability / max(probabilities.values())) ** 0.3


@cache
def identity_links(synset: Synset) -> tuple[Link, ...]:
    """To the concepts whose definitions use this one."""
    found = []
    for word in words_of(synset):
        probability = senses(word, pos_of(synset)).get(synset, 0)
        if probability >= 0.2 and " " not in word:
            for user in defined_with(word, most=400):
                if (word, pos_of(synset)) in gloss_words(user):
                    weight = 0.7 if genus(user) == (word, pos_of(synset)) else 0.55
                    found.append(Link("concept-identity", user, weight * rarity(word) ** 0.5 * probability**0.3))
    return tuple(found)


def spread(
    starts: Mapping[Synset, Reach], links_from: Callable[[Synset, Reach], Iterable[Link]], least: float, most: int
) -> dict[Synset, Reach]:
    """The concepts nearest to the starts, nearest first, each by its best path."""
    reached: dict[Synset, Reach] = {}
    queue = [(-reach.score, reach.path, synset) for synset, reach in starts.items()]
    heapq.heapify(queue)
    while queue and len(reached) < most:
        cost, path, synset = heapq.heappop(queue)
        if synset in reached:
            continue
        reach = reached[synset] = Reach(-cost, path)
        for link in links_from(synset, reach):
            if link.target not in reached and (further := reach.then(link)).score >= least:
                heapq.heappush(queue, (-further.score, further.path, link.target))
    return reached
