"""What a sentence is filed under, and the queries that find it again.

A literal may be spelled by several tokens, each by its form or its lemma, and one token may hold several words. So
words are filed in pieces that do not depend on the tokens: runs of letters and digits, and single other characters.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, product, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relboot.corpus.shards import Mention, Numbers, owners
from relboot.english.names import normal_name, short_name
from relboot.english.spelling import fold
from relboot.support.numbering import Numbering
from relboot.text.batch import UNSETTLED, Batch, gather

REPEATED = "mark:repeated"
UNSETTLED_NAME = "mark:unsettled"  # It has a name whose type nothing settles.
_TANGLED = "mark:tangled"  # Its tokens can be joined in too many ways to list: it may hold any word.
_LONGEST_CHAIN = 4
_PIECE = re.compile(r"[^\W_]+|\S")


@dataclass(frozen=True)
class Every:
    """With no parts, every sentence."""

    parts: frozenset["Query"]


@dataclass(frozen=True)
class Some:
    """With no parts, no sentence."""

    parts: frozenset["Query"]


Query = str | Every | Some


class Postings(NamedTuple):
    """The keys are sorted. Key i has the rising indices sentences[bounds[i]:bounds[i + 1]]."""

    keys: list[str]
    bounds: Numbers
    sentences: Numbers


def every(parts: Iterable[Query]) -> Query:
    distinct = frozenset(parts)
    return next(iter(distinct)) if len(distinct) == 1 else Every(distinct)


def some(parts: Iterable[Query]) -> Query:
    distinct = frozenset(parts)
    return next(iter(distinct)) if len(distinct) == 1 else Some(distinct)


def keys_of(query: Query) -> list[str]:
    """Sorted. A part that many others share is visited once."""
    seen, stack = {query}, [query]
    while stack:
        if not isinstance(part := stack.pop(), str):
            stack += part.parts - seen
            seen |= part.parts
    return sorted(part for part in seen if isinstance(part, str))


def any_term(terms: Iterable[str]) -> Query:
    """The sentences that hold all the pieces of one of the terms."""
    return some([_TANGLED, *(every(_word_keys(fold(term))) for term in terms)])


def of_type(entity_type: str) -> str:
    return f"type:{entity_type}"


def named(text: str, entity_type: str) -> Query:
    """An entity whose name can be this one, as `names.same_name` judges."""
    name = normal_name(text, entity_type)
    return some(f"name:{entity_type}:{key}" for key in (name, f"{name},", *_less_qualified(name)))


def _less_qualified(name: str) -> list[str]:
    if short_name(name) == name:
        return []
    parts = name.split(", ")
    return [", ".join(parts[:length]) for length in range(1, len(parts))]


def _word_keys(folded: str) -> list[str]:
    if folded.isalnum():
        return [f"word:{folded}"]
    return [f"word:{piece}" for piece in _PIECE.findall(folded)]


def file_sentences(batch: Batch, mentions: Sequence[Mention], repeated: Sequence[bool]) -> Postings:
    numbering, folded = Numbering([REPEATED, UNSETTLED_NAME]), list(map(fold, batch.words.strings))
    tokens, owner = batch.tokens, owners(batch.bounds)

    def filed(keys: Iterable[list[str]], items: NDArray[np.integer], sentences: NDArray[np.integer]) -> Numbers:
        """Each sentence under all the keys of the item beside it."""
        lists = list(keys)
        bounds, places = gather(np.cumsum([0, *map(len, lists)], dtype=np.int32), items)
        return np.stack([numbering.numbers(chain.from_iterable(lists))[places], np.repeat(sentences, np.diff(bounds))])

    inflected = tokens.lemma != tokens.word
    words, of_words = np.append(tokens.word, tokens.lemma[inflected]), np.append(owner, owner[inflected])
    names = Numbering[tuple[str, str]]()
    spelled = names.numbers((mention.type, name) for mention in mentions for name in (mention.name, mention.spelling))
    of_names = np.array([mention.sentence for mention in mentions], np.int64).repeat(2)
    others = [
        *_joined_words(batch, folded),
        *((sentence, UNSETTLED_NAME) for sentence in owner[tokens.flags & UNSETTLED > 0].tolist()),
        *((sentence, REPEATED) for sentence in np.flatnonzero(repeated).tolist()),
    ]
    pairs = [
        filed(map(_word_keys, folded), words, of_words),
        filed(starmap(_name_keys, names), spelled, of_names),
        np.array([(numbering[key], sentence) for sentence, key in others], np.int64).reshape(-1, 2).T,
    ]
    key, sentence = np.concatenate(pairs, axis=1)
    return _postings(numbering, key, sentence, len(batch))


def _name_keys(entity_type: str, name: str) -> list[str]:
    shorter = [f"name:{entity_type}:{each}," for each in _less_qualified(name)]
    return [of_type(entity_type), f"name:{entity_type}:{name}", *shorter]


def _postings(numbering: Numbering[str], key: Numbers, sentence: Numbers, count: int) -> Postings:
    """Of the keys that have a sentence, and of the marks that every segment has."""
    used = np.bincount(key, minlength=len(numbering)) > 0
    used[numbering.numbers([REPEATED, UNSETTLED_NAME])] = True
    keys = sorted(compress(numbering.listed, used.tolist()))
    ranks = np.zeros(len(numbering), np.int64)
    ranks[numbering.numbers(keys)] = np.arange(len(keys))
    pairs = np.sort(ranks[key] * count + sentence)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    return Postings(keys, np.searchsorted(pairs, np.arange(len(keys) + 1) * count), pairs % count)


def _joined_words(batch: Batch, folded: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Pieces that run across tokens with no space between them: "can" "not" spells "cannot"."""
    tokens, sentence = batch.tokens, owners(batch.bounds)
    opens, closes = (np.array([word[side].isalnum() for word in folded]) for side in (0, -1))
    joins_next = np.zeros(len(sentence), np.int8)
    joins_next[:-1] = (
        ((tokens.end[:-1] >= tokens.start[1:]) & (sentence[:-1] == sentence[1:]))
        & (closes[tokens.word] | closes[tokens.lemma])[:-1]
        & (opens[tokens.word] | opens[tokens.lemma])[1:]
    )
    for first, last in np.flatnonzero(np.diff(joins_next, prepend=0)).reshape(-1, 2).tolist():
        if last - first >= _LONGEST_CHAIN:
            yield int(sentence[first]), _TANGLED
            continue
        links = [{folded[tokens.word[token]], folded[tokens.lemma[token]]} for token in range(first, last + 1)]
        runs = [links[start:stop] for start in range(len(links)) for stop in range(start + 2, len(links) + 1)]
        for spelling in ("".join(choice) for run in runs for choice in product(*run)):
            yield from ((int(sentence[first]), key) for key in _word_keys(spelling))
