"""Judges patterns by whether their pairs agree with what other sentences say.

A mention of (Acme, Reno) agrees if the pair is known from another sentence, and conflicts if Acme is known only with
other places. Each distinct name votes once, so a repeated error counts once. A relation need not be a function: a
pattern's rate of agreement is measured against that of the accepted mentions, and that of the same name's
chance meetings.
"""

import math
from typing import NamedTuple

import numpy as np

from relboot.learn.candidates import Candidates
from relboot.learn.index import Floats, Ids, Mask, numbered
from relboot.runtime.contexts import Contexts

_LOOSE_SYMBOLS, _TIGHT_PATH = 10, 5
_USUAL_CHANCE, _CHANCE_WEIGHT = 0.1, 2
_USUAL_RATE, _USUAL_WEIGHT = 0.8, 10  # how often true mentions agree, until the corpus shows it
_WRONG_VOTES = 3.0  # A person's word counts for more than the corpus's.


class Pairs:
    """Numbers for each candidate's names, pair and sentence."""

    def __init__(self, candidates: Candidates) -> None:
        items = candidates.items
        self.names = [numbered(item.names[side] for item in items) for side in (0, 1)]
        self.sentences = numbered((item.batch, item.sentence) for item in items)
        numbers = {names: number for number, names in enumerate(dict.fromkeys(item.names for item in items))}
        self.pairs: Ids = np.array([numbers[item.names] for item in items], np.int64)
        self.count = len(numbers)
        self.loose = np.array([_is_loose(item.contexts) for item in items], np.bool_)
        self.mirrors = _mirrors(candidates)
        broader, (first_type, second_type) = candidates.identities.broader, candidates.types
        links = [
            (number, numbers[other])
            for (first, second), number in numbers.items()
            for other in (
                *((name, second) for name in broader(first, first_type)),
                *((first, name) for name in broader(second, second_type)),
            )
            if other in numbers
        ]
        self._links = np.array(links, np.int64).reshape(-1, 2)

    def akin(self, known: Mask) -> Mask:
        """The pairs that are a known pair, said more or less exactly."""
        akin = np.zeros(self.count, np.bool_)
        for one, other in self._links.T, self._links.T[::-1]:
            akin[one[known[other]]] = True
        return akin

    def elsewhere(self, keys: Ids, accepted: Mask) -> Mask:
        """For each candidate, whether another sentence has an accepted mention with its key."""
        first, last = np.full(len(keys), len(keys)), np.full(len(keys), -1)
        np.minimum.at(first, keys[accepted], self.sentences[accepted])
        np.maximum.at(last, keys[accepted], self.sentences[accepted])
        return np.asarray((first[keys] < self.sentences) | (last[keys] > self.sentences))


def _is_loose(contexts: Contexts) -> bool:
    """Far apart in the text and in the tree, so that the sentence is unlikely to relate them."""
    return len(contexts.post_ne) > _LOOSE_SYMBOLS and all(len(path) > _TIGHT_PATH for path in contexts.paths)


def _mirrors(candidates: Candidates) -> Ids:
    """For each candidate, the one with the same two entities the other way round, or -1."""
    if len(set(candidates.types)) == 2:
        return np.full(len(candidates), -1)
    numbers = {(item.batch, item.binding): number for number, item in enumerate(candidates.items)}
    return np.array([numbers.get((item.batch, item.binding[::-1]), -1) for item in candidates.items], np.int64)


class Votes(NamedTuple):
    """`right` estimates how many of the `cast` are for true mentions, which need not all agree."""

    right: Floats
    cast: Floats

    def belief(self, prior: Floats | float, weight: Floats | float) -> Floats:
        """A precision, from a prior one that counts as `weight` votes."""
        return (self.right + prior * weight) / (self.cast + weight)


class Agreement:
    """The voters are the names of the argument that has more of them: it comes nearer to deciding the other.

    `given` are the mentions of seed pairs, and `wrong` those of pairs known to be wrong.
    """

    def __init__(self, pairs: Pairs, accepted: Mask, given: Mask, wrong: Mask) -> None:
        held = (accepted | given) & ~wrong
        self._names = names = max(pairs.names, key=lambda names: len(np.unique(names[held])))
        known = np.bincount(pairs.pairs[held], minlength=pairs.count) > 0
        named = pairs.elsewhere(names, held) | np.isin(names, names[given])
        backwards = (pairs.mirrors >= 0) & known[pairs.pairs[pairs.mirrors]]
        self.agrees = (pairs.elsewhere(pairs.pairs, held) | given) & ~wrong
        self.judged = self.agrees | backwards | (named & ~pairs.akin(known)[pairs.pairs])
        self._wrong, self._pairs = wrong, pairs.pairs
        self.if_right = self._rate(accepted & ~wrong, _USUAL_RATE)
        self.by_chance = np.minimum(self._chances(pairs.loose & ~accepted), self.if_right)
        self.weight = max(1.5, 1.3 * math.log10(1 + known.sum()))

    def shares(self, chosen: Mask) -> Floats:
        """For each chosen candidate, its share of its name's vote."""
        names = self._names[chosen]
        return np.asarray(1 / np.bincount(names)[names])

    def _rate(self, candidates: Mask, usual: float) -> float:
        chosen = candidates & self.judged
        shares = self.shares(chosen)
        return float((shares @ self.agrees[chosen] + usual * _USUAL_WEIGHT) / (shares.sum() + _USUAL_WEIGHT))

    def _chances(self, loose: Mask) -> Floats:
        """A name that is seldom seen without its partner agrees under any pattern, and so tells little."""
        usual, loose = self._rate(loose, _USUAL_CHANCE), loose & self.judged
        agreeing, seen = (
            np.bincount(self._names, each)[self._names] - each for each in (1.0 * (loose & self.agrees), 1.0 * loose)
        )
        return np.asarray((agreeing + usual * _CHANCE_WEIGHT) / (seen + _CHANCE_WEIGHT))

    def votes(self, owners: Ids, members: Ids, size: int) -> Votes:
        """For each of `size` owners, from the candidates that it has: the least-squares share of true mentions."""
        chosen, width = self.judged[members], len(self._names)
        voting = members[chosen]
        _, voter_of = np.unique(owners[chosen] * width + self._names[voting], return_inverse=True)
        mentions, chance = np.bincount(voter_of)[voter_of], self.by_chance[voting]
        seen, expected = (self.agrees[voting] - chance) / self.if_right, 1 - chance / self.if_right
        right, cast = (np.bincount(owners[chosen], each * expected / mentions, size) for each in (seen, expected))
        chosen = self._wrong[members]
        refuted = np.unique(owners[chosen] * width + self._pairs[members[chosen]]) // width
        return Votes(np.clip(right, 0, cast).astype(float), cast + _WRONG_VOTES * np.bincount(refuted, minlength=size))

    def of(self, members: Ids) -> Votes:
        return self.votes(np.zeros_like(members), members, 1)
