"""What a user's spaCy `Doc` holds, copied out as arrays, since its `Token` objects are slow to make."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from relboot.text.batch import Layer
from relboot.text.draft import Indices
from relboot.text.model_input import Span, Syntax
from relboot.text.parse.universal import is_universal
from relboot.text.passage import Entity, Passage, Sentence
from relboot.text.segment.sentences import split
from relboot.text.segment.tokenizer import printable
from relboot.text.segment.tokens import plain_word

if TYPE_CHECKING:
    from spacy.tokens import Doc

_REMEMBERED_STRINGS = 1 << 16
_ATTRIBUTES: list[int | str] = ["IDX", "LENGTH", "SPACY", "SENT_START", "HEAD", "ORTH", "LEMMA", "POS", "TAG", "DEP"]


class DocContent(NamedTuple):
    """White space is no token here. `layers` say what the Doc had."""

    name: str
    text: str
    layers: Layer
    sentences: list[Sentence]
    words: list[list[str]]  # by sentence
    starts: Indices  # of each token, in its sentence
    ends: Indices
    given: dict[int, list[Entity]]  # by sentence
    guessed: list[Span]
    syntax: Syntax
    features: list[str] | None  # of a parse in Universal Dependencies
    is_ours: bool = False  # whether our own pipeline made it, and so could read its text again


class _Strings:
    """From spaCy's hashes, which are the same in every vocabulary, to what `change` makes of their strings."""

    def __init__(self, change: Callable[[str], str] = str) -> None:
        self._change = change
        self._known: dict[int, str] = {}

    def of(self, doc: "Doc", column: Indices) -> list[str]:
        if len(self._known) > _REMEMBERED_STRINGS:
            self._known.clear()
        keys, strings = column.view(np.uint64).tolist(), doc.vocab.strings
        self._known.update({key: self._change(strings[key]) for key in set(keys).difference(self._known)})
        return list(map(self._known.__getitem__, keys))


class DocCopier:
    """It remembers strings from one Doc to the next."""

    def __init__(self) -> None:
        self._written, self._ink = _Strings(), _Strings(lambda word: printable(word).strip())
        self._plain = _Strings(lambda word: word and plain_word(word))

    def copy(self, doc: "Doc", name: str = "", given: Collection[Entity] = (), date: str | None = None) -> DocContent:
        """`given` are those of its entities that a person or a ruler set."""
        columns = doc.to_array(_ATTRIBUTES).reshape(-1, len(_ATTRIBUTES)).view(np.int64).T
        offsets, lengths, spaces, opens, heads, orth, lemma, *labels = columns
        written = zip(self._written.of(doc, orth), spaces.tolist(), strict=True)
        text = "".join([word + " " if space else word for word, space in written])
        kept = np.flatnonzero([*map(bool, self._ink.of(doc, orth))])
        starts, ends, layers = offsets[kept], offsets[kept] + lengths[kept], _layers(doc)
        edges = sorted({0, len(kept), *np.searchsorted(starts, _sentence_starts(doc, text, offsets, opens)).tolist()})
        bounds = np.array(edges)
        firsts = starts[bounds[:-1]]
        spans = zip(firsts.tolist(), ends[bounds[1:] - 1].tolist(), strict=True)
        shifts, words = firsts.repeat(np.diff(bounds)), self._plain.of(doc, orth[kept])

        syntax, features = Syntax([], [], [], [], []), None
        if Layer.TAGS in layers:
            lemmas = [own or word for own, word in zip(self._plain.of(doc, lemma[kept]), words, strict=True)]
            pos, tags, deps = (self._written.of(doc, column[kept]) for column in labels)
            syntax = Syntax(lemmas, pos, tags, _heads(doc, heads, kept, bounds), deps)
            if Layer.PARSE in layers and is_universal(deps):
                features = [str(doc[token].morph) for token in kept.tolist()]
        return DocContent(
            name,
            text,
            layers,
            [Sentence(name, text[start:end], start, date=date) for start, end in spans],
            [words[first:last] for first, last in pairwise(edges)],
            starts - shifts,
            ends - shifts,
            _by_sentence(given, firsts.tolist()),
            _guessed(doc, given, kept),
            syntax,
            features,
        )


def _layers(doc: "Doc") -> Layer:
    layers = Layer.ENTITIES if doc.has_annotation("ENT_IOB") else Layer.TOKENS
    if doc.has_annotation("LEMMA") and (doc.has_annotation("TAG") or doc.has_annotation("POS")):
        layers |= Layer.TAGS | Layer.PARSE if doc.has_annotation("DEP") else Layer.TAGS
    return layers


def _sentence_starts(doc: "Doc", text: str, offsets: Indices, opens: Indices) -> list[int]:
    if doc.has_annotation("SENT_START"):
        starts: list[int] = offsets[opens == 1].tolist()
    else:
        starts = [sentence.start for sentence in split(Passage("", text))]
    if not doc.has_annotation("DEP"):  # No tree stands in the way of keeping each entity whole.
        inside = {token.idx for span in doc.ents for token in span[1:]}
        starts = [start for start in starts if start not in inside]
    return starts


def _by_sentence(entities: Collection[Entity], starts: Sequence[int]) -> dict[int, list[Entity]]:
    own: defaultdict[int, list[Entity]] = defaultdict(list)
    for start, end, label in entities if starts else ():
        sentence = max(bisect_right(starts, start) - 1, 0)
        own[sentence].append(Entity(start - starts[sentence], end - starts[sentence], label))
    return own


def _guessed(doc: "Doc", given: Collection[Entity], kept: Indices) -> list[Span]:
    spans = [span for span in doc.ents if (span.start_char, span.end_char, span.label_) not in given]
    edges = np.searchsorted(kept, [edge for span in spans for edge in (span.start, span.end)]).reshape(-1, 2)
    return [(start, end, span.label_) for (start, end), span in zip(edges.tolist(), spans, strict=True)]


def _heads(doc: "Doc", relative: Indices, kept: Indices, bounds: Indices) -> list[int]:
    """Relative ones. What hangs on white space moves up."""
    own, places, sentence = np.arange(len(kept)), np.full(len(doc), -1), np.full(len(doc), -1)
    places[kept], sentence[kept] = own, np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    above = kept + relative[kept]
    heads = places[above]
    for token in np.flatnonzero(sentence[above] != sentence[kept]).tolist():
        ancestors = (each.i for each in doc[kept.item(token)].ancestors if sentence[each.i] == sentence[kept[token]])
        heads[token] = places[next(ancestors, kept[token])]
    return list((heads - own).tolist())
