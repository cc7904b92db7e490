"""Annotated sentences as flat integer arrays: what the annotator makes, a corpus stores and the matchers read.

Groups and roles are given between tokens and do not depend on the entities, so they stay true when a rule makes new
ones. `match.kernels.units` joins the two.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, IntFlag
from functools import cached_property
from typing import NamedTuple, Self, overload

import numpy as np
from numpy.typing import NDArray

from relboot.english.spelling import fold
from relboot.text.passage import Sentence

Ints = NDArray[np.int32]

# Bits of `Tokens.flags`. Plain integers, because kernels read them.
ENTITY_START = 1
ASIDE = 2  # A bracketed ticker or acronym, or a bracket around a name: a pattern may pass over it.
GROUP_START = 4
GROUP_HEAD = 8
NOUN_GROUP = 16  # Each token of a group has the group's kind.
VERB_GROUP = 32
PREPOSITION = 64
ACTIVE = 128  # Voice and negation are on the head of a group.
PASSIVE = 256
NEGATED = 512
NEGATOR = 1024  # The word that denies: not, never, the "no" of "no longer".
# Reading the document sets these, on each token of an entity.
ANAPHOR = 2048  # A pronoun, or a description's noun. The words that lead up to that noun have ASIDE too, and no entity.
UNSETTLED = 4096  # A name whose type nothing settles.
GIVEN = 8192  # On the first token of an entity that the input or a rule of the user's gives: it keeps its type.

UNTYPED = "NAME"  # The label of a name that nothing gives a type.
# The types that an unsettled name may stand in for.
NAME_TYPES = frozenset({"PER", "ORG", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART"})


class Layer(IntFlag):
    """What a batch holds besides its tokens."""

    TOKENS = 0
    ENTITIES = 1
    TAGS = 2  # tag, pos, lemma
    PARSE = 4  # head, dep, groups, roles; never without TAGS
    ALL = 7


class Role(IntEnum):
    """Logical roles. A prepositional phrase is a Complement link to its preposition, and a Target link from that."""

    Subject = 0
    Object = 1
    Complement = 2
    Modifier = 3
    Apposition = 4
    Possessor = 5
    Target = 6


class Tokens(NamedTuple):
    """One contiguous int32 column an attribute. White space is never a token.

    A column whose layer is missing is zero, except `lemma`, which then equals `word`.
    """

    start: Ints  # in the sentence's text
    end: Ints
    word: Ints  # into `Batch.words`; the text from start to end
    lemma: Ints
    pos: Ints  # into `Batch.labels`
    tag: Ints
    dep: Ints
    entity: Ints
    head: Ints  # the head's index less the token's own; 0 for the root
    flags: Ints
    name: Ints  # into `Batch.names`, on an entity's first token: the fullest name of what it stands for


class Links(NamedTuple):
    """Logical roles, between tokens counted from the start of their sentence."""

    bounds: Ints  # sentence i has the links bounds[i]:bounds[i + 1]
    head: Ints
    role: Ints
    dependent: Ints


PREFIX_LENGTH, PREFIX_FACTOR = 5, 0x01000193
_IS_ALPHANUMERIC = np.array([chr(point).isalnum() for point in range(256)])
_SIGN = -(1 << 31)


class Spellings(NamedTuple):
    """Folded words as code points: word i is points[bounds[i]:bounds[i + 1] - 1]."""

    bounds: Ints
    points: Ints
    alphanumeric: NDArray[np.bool_]  # by point
    prefixes: Ints  # by word: a hash of its first points; negative unless it begins with a letter or a digit


def code_points(lines: str) -> tuple[Ints, Ints, NDArray[np.bool_]]:
    """The first three parts of their `Spellings`."""
    points = np.frombuffer(bytearray(f"\n{lines}\n" if lines else "\n", "utf-32-le", "surrogatepass"), np.int32)
    alphanumeric = _IS_ALPHANUMERIC.take(points, mode="clip")
    others = np.flatnonzero(points >= len(_IS_ALPHANUMERIC))
    alphanumeric[others] = np.strings.isalnum(points[others].view("<U1"))
    return (np.flatnonzero(points == ord("\n")) + 1).astype(np.int32), points, alphanumeric


def strings_at(strings: Sequence[str], places: NDArray[np.integer]) -> list[str]:
    taken: list[str] = np.array(strings, object).take(places).tolist()
    return taken


class Vocabulary:
    """The distinct word forms and lemmas of a batch. None is empty or holds a line break."""

    def __init__(self, strings: Sequence[str]) -> None:
        self.strings = strings

    def __getitem__(self, word: int) -> str:
        return self.strings[word]

    def __len__(self) -> int:
        return len(self.strings)

    @cached_property
    def spellings(self) -> Spellings:
        bounds, points, alphanumeric = code_points(fold("\n".join(self.strings)))
        starts, ends = bounds[:-1], bounds[1:] - 1
        prefixes = np.zeros(len(starts), np.int32)
        for at in (starts + offset for offset in range(PREFIX_LENGTH)):
            prefixes = np.where(at < ends, prefixes * PREFIX_FACTOR + points.take(at, mode="clip"), prefixes)
        return Spellings(
            bounds, points, alphanumeric, np.where(alphanumeric[starts], prefixes & ~_SIGN, prefixes | _SIGN)
        )


@dataclass(frozen=True)
class Batch:
    """`sentences` may build its items on demand: matching touches only those with a match."""

    sentences: Sequence[Sentence]
    bounds: Ints  # sentence i has the tokens bounds[i]:bounds[i + 1], at least one
    tokens: Tokens
    links: Links
    words: Vocabulary
    labels: Sequence[str]  # parts of speech, tags, parser labels and entity types; labels[0] is ""
    layers: Layer
    names: Sequence[str] = field(default=("",), kw_only=True)  # names[0] is "", for no name

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def select(self, chosen: Iterable[int] | NDArray[np.integer]) -> Self:
        """The sentences with these indices, in this order."""
        indices = chosen if isinstance(chosen, np.ndarray) else np.fromiter(chosen, np.int64)
        bounds, tokens = gather(self.bounds, indices)
        link_bounds, links = gather(self.links.bounds, indices)
        return replace(
            self,
            sentences=_Selection(self.sentences, indices),
            bounds=bounds,
            tokens=Tokens(*(column[tokens] for column in self.tokens)),
            links=Links(link_bounds, *(column[links] for column in self.links[1:])),
        )


def gather(bounds: Ints, chosen: NDArray[np.integer]) -> tuple[Ints, NDArray[np.int64]]:
    """For the chosen slices of a flat array: their bounds when laid end to end, and the indices of their items."""
    starts = bounds[chosen]
    lengths = bounds[chosen + 1] - starts
    new_bounds = np.zeros(len(chosen) + 1, np.int32)
    np.cumsum(lengths, out=new_bounds[1:])
    return new_bounds, np.repeat(starts - new_bounds[:-1], lengths) + np.arange(new_bounds[-1], dtype=np.int64)


def entity_bounds(batch: Batch) -> tuple[Ints, Ints]:
    """Each entity's first token, and the token after its last."""
    opens = batch.tokens.flags & ENTITY_START > 0
    starts = np.flatnonzero(opens)
    breaks = np.append(np.flatnonzero(opens | (batch.tokens.entity == 0)), len(opens))
    return starts.astype(np.int32), breaks[np.searchsorted(breaks, starts, "right")].astype(np.int32)


class _Selection(Sequence[Sentence]):
    def __init__(self, sentences: Sequence[Sentence], indices: NDArray[np.integer]) -> None:
        self._sentences = sentences
        self._indices = indices

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Sentence]: ...
    def __getitem__(self, index: int | slice) -> Sentence | Sequence[Sentence]:
        if isinstance(index, slice):
            return _Selection(self._sentences, self._indices[index])
        return self._sentences[int(self._indices[index])]
