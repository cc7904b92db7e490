"""A batch while layers are written into it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relboot.english.spelling import entity_type
from relboot.support.numbering import Numbering
from relboot.text.batch import (
    ASIDE,
    ENTITY_START,
    GIVEN,
    GROUP_START,
    NOUN_GROUP,
    PREPOSITION,
    VERB_GROUP,
    Batch,
    Ints,
    Layer,
    Links,
    Tokens,
    Vocabulary,
    entity_bounds,
    gather,
    strings_at,
)
from relboot.text.entities.cleanup import clean_entities
from relboot.text.model_input import Span, Syntax
from relboot.text.parse.stored import stored_parse
from relboot.text.parse.structure import analyse
from relboot.text.passage import Entity, Sentence
from relboot.text.segment.asides import find_asides

Indices = NDArray[np.intp]

_GROUP_KINDS = NOUN_GROUP | VERB_GROUP | PREPOSITION
_MISTAKEN_FOR_FIRMS = frozenset({"PER", "LOC", "PRODUCT", "FAC", "NORP", "WORK_OF_ART"})


class Part(NamedTuple):
    """Some tokens of some sentences: sentences[i] has tokens[bounds[i]:bounds[i + 1]], at least one."""

    sentences: Indices
    tokens: Indices
    bounds: Ints


def token_batch(sentences: Sequence[Sentence], words: Sequence[Sequence[str]]) -> Batch:
    """With asides marked. The caller fills in `start` and `end`."""
    bounds = np.cumsum([0, *map(len, words)], dtype=np.int32)
    vocabulary = Numbering[str]()
    tokens = Tokens(*np.zeros((len(Tokens._fields), bounds[-1]), np.int32))
    tokens.word[:] = tokens.lemma[:] = vocabulary.numbers(chain.from_iterable(words))
    for first, sentence, own in zip(bounds.tolist(), sentences, words, strict=False):
        if sentence.entities is None and 0 < len(asides := find_asides(own)) < len(own):
            tokens.flags[first + np.asarray(asides)] = ASIDE
    links = Links(np.zeros(len(bounds), np.int32), *np.zeros((3, 0), np.int32))
    return Batch(sentences, bounds, tokens, links, Vocabulary(vocabulary.listed), [""], Layer.TOKENS)


class Draft:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._tokens = Tokens(*(column.copy() for column in batch.tokens))
        self._labels = Numbering(batch.labels)
        self._links: list[NDArray[np.int64]] = []  # rows of sentence, head, role, dependent

    @cached_property
    def _words(self) -> Numbering[str]:
        return Numbering(self._batch.words.strings)

    def finish(self, added: Layer) -> Batch:
        batch = replace(self._batch, tokens=self._tokens, labels=self._labels.listed, layers=self._batch.layers | added)
        if Layer.TAGS in added:
            batch = replace(batch, words=Vocabulary(self._words.listed))
        return replace(batch, links=self._sorted_links()) if self._links else batch

    def whole(self, sentences: Iterable[int]) -> Part:
        chosen = np.fromiter(sentences, np.intp)
        bounds, tokens = gather(self._batch.bounds, chosen)
        return Part(chosen, tokens, bounds)

    def without_asides(self, sentences: Iterable[int]) -> Part:
        part = self.whole(sentences)
        kept = np.flatnonzero(self._tokens.flags[part.tokens] & ASIDE == 0)
        return Part(part.sentences, part.tokens[kept], np.searchsorted(kept, part.bounds).astype(np.int32))

    def parsed(self) -> Part:
        """What the parser saw, of all sentences."""
        kept = np.flatnonzero(self._tokens.dep != self._labels["aside"])
        return Part(np.arange(len(self._batch)), kept, np.searchsorted(kept, self._batch.bounds).astype(np.int32))

    def write_given_entities(self, sentence: int, entities: Iterable[Entity]) -> None:
        """As they stand. Of two that overlap, the first is kept, and the longer if they start together."""
        first, last = self._batch.bounds[sentence : sentence + 2].tolist()
        starts, ends = self._tokens.start[first:last].tolist(), self._tokens.end[first:last].tolist()
        taken = 0
        for entity in sorted(entities, key=lambda entity: (entity.start, -entity.end)):
            start, end = bisect_right(ends, entity.start), bisect_left(starts, entity.end)
            if taken <= start < end:
                self._write_entity(first + start, first + end, entity_type(entity.label))
                self._tokens.flags[first + start] |= GIVEN
                taken = end

    def write_found_entities(self, part: Part, spans: Sequence[Span]) -> None:
        """A model's spans over the part's tokens, after their clean-up. They give way to given entities."""
        words, tokens = self._words_of(part), part.tokens.tolist()
        given = self._tokens.entity.copy() if self._tokens.entity[part.tokens].any() else None
        cuts = np.searchsorted([start for start, _, _ in spans], part.bounds).tolist()
        for (first, last), (low, high) in zip(pairwise(part.bounds.tolist()), pairwise(cuts), strict=True):
            own = [(start - first, min(end, last) - first, label) for start, end, label in spans[low:high]]
            for start, end, label in clean_entities(words[first:last], own):
                stop = tokens[first + end - 1] + 1
                if given is not None and given[tokens[first + start] : stop].any():
                    continue
                is_listed = label in _MISTAKEN_FOR_FIRMS and stop < tokens[last - 1] and self._marks_firm(stop)
                self._write_entity(tokens[first + start], stop, "ORG" if is_listed else label)

    def _marks_firm(self, token: int) -> bool:
        """Whether it opens the ticker of "Acme <ACM>", or closes "<Acme>"."""
        return bool(self._tokens.flags[token] & ASIDE) and self._batch.words[self._tokens.word[token]] in "<>"

    def write_tags(self, part: Part, syntax: Syntax) -> None:
        self._tokens.lemma[part.tokens] = self._words.numbers(syntax.lemmas)
        self._tokens.pos[part.tokens] = self._labels.numbers(syntax.pos)
        self._tokens.tag[part.tokens] = self._labels.numbers(syntax.tags)
        for aside in self._left_out(part).tolist():
            word = self._batch.words[self._tokens.word[aside]]
            pos, tag = _aside_tags(word)
            self._tokens.pos[aside], self._tokens.tag[aside] = self._labels[pos], self._labels[tag]

    def write_parse(
        self, part: Part, syntax: Syntax, *, universal: bool, features: Sequence[str] | None = None
    ) -> None:
        """The tree, and the groups and roles that follow from it."""
        heads = np.arange(len(part.tokens)) + np.asarray(syntax.heads, np.intp)
        self._tokens.head[part.tokens] = part.tokens[heads] - part.tokens
        self._tokens.dep[part.tokens] = self._labels.numbers(syntax.deps)
        own_heads = (heads - np.repeat(part.bounds[:-1], np.diff(part.bounds))).tolist()
        columns = (self._words_of(part), syntax.lemmas, syntax.pos, syntax.tags, own_heads, syntax.deps)
        flags: list[int] = []
        links: list[tuple[int, int, int]] = []
        counts = []
        for first, last in pairwise(part.bounds.tolist()):
            own_flags, own_links = analyse(
                *(column[first:last] for column in columns),  # type: ignore[arg-type]
                universal=universal,
                features=features and features[first:last],
            )
            flags += own_flags
            links += own_links
            counts.append(len(own_links))
        self._tokens.flags[part.tokens] |= np.asarray(flags, np.int32)
        self._keep_links(part, links, counts)
        self.hang_asides(part)

    def write_stored_parse(self, sentence: int, features: Sequence[str] | None) -> None:
        """The groups and roles of a tree that the batch holds already."""
        tokens, columns, universal = stored_parse(self._batch, sentence)
        flags, links = analyse(*columns, universal=universal or features is not None, features=features)
        self._tokens.flags[tokens] |= np.asarray(flags, np.int32)
        own = np.asarray(tokens) - self._batch.bounds[sentence]
        head, role, dependent = np.array(links, np.int64).reshape(-1, 3).T
        self._links.append(np.stack([np.full_like(role, sentence), own[head], role, own[dependent]]))

    def _write_entity(self, start: int, end: int, label: str) -> None:
        self._tokens.entity[start:end] = self._labels[label]
        self._tokens.flags[start] |= ENTITY_START

    def _words_of(self, part: Part) -> list[str]:
        return strings_at(self._batch.words.strings, self._tokens.word[part.tokens])

    def _left_out(self, part: Part) -> Indices:
        return np.setdiff1d(self.whole(part.sentences).tokens, part.tokens, assume_unique=True)

    def _keep_links(self, part: Part, links: list[tuple[int, int, int]], counts: list[int]) -> None:
        head, role, dependent = np.fromiter(chain.from_iterable(links), np.int64).reshape(-1, 3).T
        sentence = np.repeat(part.sentences, counts)
        first, origin = np.repeat(part.bounds[:-1], counts), self._batch.bounds[sentence]
        head, dependent = part.tokens[first + head] - origin, part.tokens[first + dependent] - origin
        self._links.append(np.stack([sentence, head, role, dependent]))

    def _sorted_links(self) -> Links:
        links = np.concatenate(self._links, axis=1)
        sentence, *columns = np.ascontiguousarray(links[:, np.argsort(links[0], kind="stable")], np.int32)
        return Links(np.searchsorted(sentence, np.arange(len(self._batch) + 1)).astype(np.int32), *columns)

    def hang_asides(self, part: Part) -> None:
        """Each on the token before it, or at a sentence's start on the one after, and in the group around it."""
        asides = self._left_out(part)
        if not len(asides):
            return
        bounds, flags = self._batch.bounds, self._tokens.flags
        sentence = np.searchsorted(bounds, asides, side="right") - 1
        neighbours = np.concatenate([[-1], part.tokens, bounds[-1:]])
        place = np.searchsorted(neighbours, asides)
        before, after = neighbours[place - 1], neighbours[place]
        has_before = before >= bounds[sentence]
        self._tokens.head[asides] = np.where(has_before, before, after) - asides
        self._tokens.dep[asides] = self._labels["aside"]
        between = has_before & (after < bounds[sentence + 1])
        following = flags[after[between]]
        flags[asides[between]] |= np.where(following & GROUP_START, 0, following & _GROUP_KINDS)


def _aside_tags(word: str) -> tuple[str, str]:
    if any(map(str.isalnum, word)):
        return "PROPN", "NNP"
    return "PUNCT", "-LRB-" if word in "<([{" else "-RRB-" if word in ">)]}" else ":"


def reanalysed(stored: Batch) -> Batch:
    """A batch that an earlier release annotated, with today's clean-up, groups and roles. It needs no model."""
    old, sentences = stored.tokens, list(stored.sentences)
    blank = old._replace(entity=np.zeros_like(old.entity), flags=old.flags & ASIDE)
    draft = Draft(replace(stored, tokens=blank, sentences=sentences))
    for index, sentence in enumerate(sentences):
        draft.write_given_entities(index, sentence.entities or ())
    part = draft.without_asides(index for index, sentence in enumerate(sentences) if sentence.entities is None)
    starts, ends = entity_bounds(stored)
    edges = np.searchsorted(part.tokens, [starts, ends]).tolist()
    labels = [stored.labels[label] for label in old.entity[starts].tolist()]
    draft.write_found_entities(part, [span for span in zip(*edges, labels, strict=True) if span[0] < span[1]])
    for index, sentence in enumerate(sentences):
        draft.write_stored_parse(index, [token.features for token in sentence.tokens] if sentence.tokens else None)
    draft.hang_asides(draft.parsed())
    return draft.finish(stored.layers)
