"""One annotated sentence as plain lists, for code that reads it word by word."""

from collections.abc import Sequence
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from msgspec import Struct

from relboot.text.batch import ASIDE, GIVEN, Batch, entity_bounds
from relboot.text.segment.headlines import true_case

SUBJECTS = frozenset({"nsubj", "nsubjpass", "nsubj:pass"})
OBJECTS = frozenset({"dobj", "obj", "iobj", "dative", "attr"})
POSSESSORS = frozenset({"poss", "nmod:poss"})
MODIFIERS = frozenset({"compound", "amod", "nmod", "nummod"})
_VERBS = frozenset({"VERB", "AUX"})
_SHARES_SUBJECT = frozenset({"conj", "xcomp", "aux", "auxpass", "advcl", "pcomp"})
_FURTHEST = 30  # steps up a tree

# An entity's first token, the token after its last, its label, and whether the input or the user's own rules gave it.
Entity = tuple[int, int, str, bool]


class Annotated(Struct, eq=False, gc=False):
    """Tokens count from the sentence's start. Without tags or a parse, those lists hold empty strings."""

    written: Sequence[str]
    words: Sequence[str]  # as a sentence would spell them, if this is a headline
    lowered: list[str]
    lemmas: list[str]
    pos: list[str]
    tags: list[str]
    deps: list[str]
    heads: list[int]  # the root is its own
    flags: list[int]
    joined: list[bool]  # whether the token touches the one before
    entities: list[Entity]

    @property
    def is_headline(self) -> bool:
        return self.words is not self.written

    def word(self, token: int) -> str:
        """In lower case; empty outside the sentence."""
        return self.lowered[token] if 0 <= token < len(self.words) else ""

    def text(self, start: int, end: int) -> str:
        if end == start + 1:
            return self.written[start]
        text = ""
        for at in range(start, end):
            if not self.flags[at] & ASIDE:
                text += self.written[at] if self.joined[at] else " " + self.written[at]
        return text.lstrip()

    def child(self, head: int, labels: Sequence[str] | frozenset[str]) -> int | None:
        token = -1
        for _ in range(self.heads.count(head)):
            token = self.heads.index(head, token + 1)
            if token != head and self.deps[token] in labels:
                return token
        return None

    def head_of(self, start: int, end: int) -> int:
        """The token by which a span hangs in the tree."""
        for token in range(end - 1, start, -1):
            if not start <= self.heads[token] < end and self.deps[token] != "punct":
                return token
        return start if self.deps[start] else end - 1

    def clause(self, token: int) -> int:
        """The verb whose subject is also the subject of the token's own verb."""
        for _ in range(_FURTHEST):
            token = self.heads[token]
            if self.heads[token] == token:
                break
            is_verb = self.pos[token] in _VERBS
            if is_verb and (self.deps[token] not in _SHARES_SUBJECT or self.child(token, SUBJECTS) is not None):
                break
        return token


def annotated_sentences(batch: Batch) -> list[Annotated]:
    tokens, bounds = batch.tokens, batch.bounds
    first = np.repeat(bounds[:-1], np.diff(bounds))
    words, labels = np.array(batch.words.strings, object), np.array(batch.labels, object)
    columns = (
        words[tokens.word],
        np.array([*map(str.lower, batch.words.strings)], object)[tokens.word],
        words[tokens.lemma],
        labels[tokens.pos],
        labels[tokens.tag],
        labels[tokens.dep],
        np.arange(len(first)) + tokens.head - first,
        tokens.flags,
        tokens.start == np.roll(tokens.end, 1),
    )
    starts, ends = entity_bounds(batch)
    fields = (
        starts - first[starts],
        ends - first[starts],
        labels[tokens.entity[starts]],
        tokens.flags[starts] & GIVEN > 0,
    )
    entities = list(zip(*(field.tolist() for field in fields), strict=True))
    slices = list(starmap(slice, pairwise(bounds.tolist())))
    by_sentence = [map(column.tolist().__getitem__, slices) for column in columns]
    own_entities = (entities[low:high] for low, high in pairwise(np.searchsorted(starts, bounds).tolist()))
    return list(starmap(_annotated, zip(*by_sentence, own_entities, strict=True)))


def _annotated(written: list[str], lowered: list[str], *others: Any) -> Annotated:
    if (words := true_case(written)) is not written:
        lowered = list(map(str.lower, words))
    return Annotated(written, words, lowered, *others)
