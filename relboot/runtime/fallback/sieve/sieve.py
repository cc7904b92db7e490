"""A scorer's weights as the kernels read them, and the pairs of a batch that they let through."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from relboot.compiler.normal import Level
from relboot.hmm import bigram
from relboot.hmm.features import OTHER
from relboot.hmm.scorer_file import ScorerData
from relboot.match.view import View
from relboot.runtime.fallback.hmm_tokens import ModelReader
from relboot.runtime.fallback.open_pairs import sentences_with
from relboot.runtime.fallback.scorer import Shortlist, TakenTokens
from relboot.runtime.fallback.sieve import odds
from relboot.runtime.fallback.sieve.hashing import HASH, Longs, hashed, table_of
from relboot.runtime.fallback.sieve.sentence import reading_for
from relboot.runtime.fallback.sieve.words import text_of

_MOST_TOKENS = 2_000  # The bigram models become a square table of them.
_ROUNDING = 0.001  # of a score


def can_sift(data: ScorerData) -> bool:
    """Not with the paper's method, whose model reads every word."""
    has_backgrounds = all(model.background for model in data.models)
    return data.vocabulary is not None and has_backgrounds and len(_tokens(data)) <= _MOST_TOKENS


def _tokens(data: ScorerData) -> list[str]:
    counts = (each for model in data.models for each in (model.positive, model.background) if each)
    return sorted({word for each in counts for row in each.rows for word in (row[0], row[2])} - {""})


class Sieve:
    """`features` are the weights by the names that `features_of` gives, and `types` those of the pair."""

    def __init__(
        self,
        data: ScorerData,
        readers: Sequence[ModelReader],
        features: Mapping[str, float],
        bias: float,
        types: Sequence[str],
    ) -> None:
        self._bias, self._cues = bias, defaultdict(float, data.cues)
        self._features, self._by_feature = table_of([*features]), np.array([*features.values()], float)
        words, vocabulary = _tokens(data), {word: token for word, token in (data.vocabulary or {}).items() if token}
        numbers = {word: number for number, word in enumerate(words, odds.UNSEEN + 1)}
        tokens = [bigram.START, *((word, OTHER) for word in ("", *words))]
        bits = np.zeros((2, len(tokens), len(tokens)))
        for reader in readers:
            bits[int(reader.level == Level.POST_DP.value)] += reader.weight * reader.bits_table(tokens)
        self._weights = odds.Weights(
            table_of([*vocabulary]),
            np.array([numbers.get(token, odds.UNSEEN) for token in vocabulary.values()], np.int64),
            table_of(words),
            bits,
            hashed([f"@{each}" for each in types])[:, HASH].copy(),
            *(float(self._cues[name]) for name in ("distance", "path length", "a rival between")),
        )

    def shortlist(
        self, view: View, types: Sequence[Collection[str]], taken: TakenTokens, threshold: float
    ) -> Shortlist:
        chance = threshold - _ROUNDING
        least = math.log(chance / (1 - chance)) if chance > 0 else -math.inf
        if_taken = self._cues["first is taken"], self._cues["second is taken"]
        pairs, log_odds = self.log_odds(view, types, least - sum(max(weight, 0) for weight in if_taken))
        for column, weight, tokens in zip((odds.FIRST, odds.SECOND), if_taken, taken, strict=True):
            log_odds += weight * np.isin(pairs[:, column], [*tokens])
        found: Shortlist = {}
        for sentence, first, second in pairs[log_odds >= least].tolist():
            found.setdefault(sentence, []).append((first, second))
        return found

    def log_odds(self, view: View, types: Sequence[Collection[str]], least: float) -> tuple[Longs, odds.Floats]:
        """Of the pairs that reach the least, as if no result had either argument."""
        sentences, text = sentences_with(view.batch, types), text_of(view)
        fits = np.array([[label in each for label in view.batch.labels] for each in types])
        tally = odds.Tally(
            self._features, self._by_feature, np.zeros(len(self._by_feature), np.int64), np.zeros(1, np.int64)
        )
        arguments, room = (text, reading_for(text), self._weights, tally, sentences, fits), len(text.flags)
        while True:
            pairs, found = np.empty((room, 3), np.int64), np.empty(room)
            if (room := odds.score_pairs(*arguments, least - self._bias, pairs, found)) <= len(pairs):
                return pairs[:room], found[:room] + self._bias
