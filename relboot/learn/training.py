"""Trains the fallback's scorer on what the rules matched, and calibrates it on the corpus's votes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
from msgspec.structs import replace

from relboot.hmm.bigram import bigrams
from relboot.hmm.scorer_file import Counts, Model, ScorerData
from relboot.learn.agreement import Agreement
from relboot.learn.candidates import Candidate, Candidates
from relboot.learn.index import Floats, Ids, Mask
from relboot.learn.shapes import Slot, WordList
from relboot.runtime.contexts import is_word
from relboot.runtime.fallback import Scorer, tokens_of

LEAST_POSITIVES = 20  # different contexts
THRESHOLD = 0.5

_LEVELS: tuple[Literal["post-SP", "post-DP"], ...] = ("post-SP", "post-DP")
_OWN_WORDS = 150  # Of the words in right contexts, and of those in any: the commonest. Others count by their kind.
_MOST_BACKGROUND = 60_000
_MOST_JUDGED = 40_000
# Where the corpus has few votes, the weights stay near these, with the bias last. The spreads say how near.
_USUAL, _SPREAD = (0.15, 0.15, -2.0), (0.05, 0.05, 0.5)
_PERPLEXITY_SPREAD = (0.3, 2.0)
_STEPS = 50


def _sample(numbers: Ids, most: int) -> Ids:
    return numbers[:: len(numbers) // most + 1]


def _counts(items: Iterable[Candidate], level: str, vocabulary: Mapping[str, str] | None) -> Counts:
    return Counts.of(Counter(pair for item in items for pair in bigrams(tokens_of(item.contexts, level, vocabulary))))


def _distinct(candidates: Candidates, chosen: Ids) -> list[Candidate]:
    """A fact that is told again and again in the same words counts once."""
    items = (candidates.items[number] for number in chosen.tolist())
    return list({(item.names, item.contexts.paths[:1] or item.contexts.post_sp): item for item in items}.values())


def paper_scorer(candidates: Candidates, positive: Mask, open_pairs: Mask, agreement: Agreement) -> ScorerData | None:
    """One bigram model of the post-SP contexts, so that the threshold is one on perplexity."""
    items = [item for number in np.flatnonzero(positive) if (item := candidates.items[number]).contexts.post_sp]
    if len(items) < LEAST_POSITIVES:
        return None
    half = Scorer(ScorerData(candidates.types, (Model("post-SP", _counts(items[::2], "post-SP", None)),)))
    held_out = float(np.median([half.evidence(item.contexts) for item in items[1::2]]))
    scorer = ScorerData(candidates.types, (Model("post-SP", _counts(items, "post-SP", None)),))
    return _calibrated(scorer, candidates, open_pairs, agreement, (1.0, -held_out), _PERPLEXITY_SPREAD)


def default_scorer(
    candidates: Candidates, positive: Mask, open_pairs: Mask, agreement: Agreement, lists: Mapping[Slot, WordList]
) -> ScorerData | None:
    """Models of the post-SP context and of the tree path, each against one of all other candidates."""
    right = _distinct(candidates, np.flatnonzero(positive))
    others = _distinct(candidates, _sample(np.flatnonzero(~positive), _MOST_BACKGROUND))
    if min(len(right), len(others)) < LEAST_POSITIVES:
        return None
    vocabulary = {word: word for items in (right, others) for word in _commonest(items)}
    vocabulary |= {word: f"${label.name}" for words, label in lists.items() for word in words}
    models = (Model(level, _counts(right, level, vocabulary), _counts(others, level, vocabulary)) for level in _LEVELS)
    scorer = ScorerData(candidates.types, tuple(models), vocabulary)
    return _calibrated(scorer, candidates, open_pairs, agreement, _USUAL, _SPREAD)


def _commonest(items: Iterable[Candidate]) -> list[str]:
    words = Counter(symbol.word for item in items for symbol in item.contexts.post_sp)
    return [word for word, count in words.most_common(_OWN_WORDS) if count > 2 and is_word(word)]


def _calibrated(
    scorer: ScorerData,
    candidates: Candidates,
    open_pairs: Mask,
    agreement: Agreement,
    usual: Sequence[float],
    spread: Sequence[float],
) -> ScorerData:
    """The pairs that no rule matched were held out of training, and are the ones that the scorer will meet."""
    chosen = np.zeros(len(candidates), np.bool_)
    chosen[_sample(np.flatnonzero(open_pairs & agreement.judged), _MOST_JUDGED)] = True
    reader = Scorer(scorer)
    rows = [[*reader.evidence(candidates.items[number].contexts), 1] for number in np.flatnonzero(chosen)]
    evidence = np.array(rows, float).reshape(-1, len(usual))
    *weights, bias = _fit(evidence, agreement, chosen, np.array(usual), np.array(spread)).round(4).tolist()
    models = (replace(model, weight=weight) for model, weight in zip(scorer.models, weights, strict=True))
    return replace(scorer, models=tuple(models), bias=bias, threshold=THRESHOLD)


def _fit(evidence: Floats, agreement: Agreement, chosen: Mask, usual: Floats, spread: Floats) -> Floats:
    """By Fisher scoring. A true mention agrees at one rate and a false one at another, so the link is a mixture."""
    agrees, chance, shares = agreement.agrees[chosen], agreement.by_chance[chosen], agreement.shares(chosen)
    weights, firmness = usual, spread**-2.0
    for _ in range(_STEPS):
        true = (1 + np.tanh(evidence @ weights / 2)) / 2
        expected = np.clip(chance + (agreement.if_right - chance) * true, 0.01, 0.99)
        slope = evidence * ((agreement.if_right - chance) * true * (1 - true))[:, None]
        scaled = slope * (shares / (expected * (1 - expected)))[:, None]
        gradient = scaled.T @ (agrees - expected) - firmness * (weights - usual)
        weights = weights + 0.5 * np.linalg.solve(scaled.T @ slope + np.diag(firmness), gradient)
        weights[:-1] = np.maximum(weights[:-1], 0.1 * usual[:-1])
    return weights
