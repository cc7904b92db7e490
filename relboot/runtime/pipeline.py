"""From passages of raw text to facts, with no more annotation than the rules can use."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import TypeVar

import numpy as np

from relboot.compiler.tables import LOWER
from relboot.match.kernels.lattice import SENTENCE
from relboot.runtime.engine import Engine
from relboot.runtime.facts import Fact
from relboot.runtime.prefilter import Prefilter
from relboot.support.chunking import chunked
from relboot.text.annotator import Annotator
from relboot.text.batch import Batch, Layer
from relboot.text.document.look_back import LookBack
from relboot.text.document.reader import DocumentReader, possible_types
from relboot.text.passage import Fault, Passage, Sentence
from relboot.text.segment.sentences import split

# Enough to spread the cost of a call, and little enough to keep memory flat.
CHUNK_CHARACTERS = 200_000
Item = TypeVar("Item", bound=Passage | Fault)


def weight(item: Passage | Fault) -> int:
    return 100 + (len(item.text) if isinstance(item, Passage) else 0)


def chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    return chunked(items, CHUNK_CHARACTERS, weight)


def with_look_back(runs: Iterable[list[Item]]) -> Iterator[tuple[list[Item], list[Passage]]]:
    """Each run of items, with the earlier ones that its first is read with."""
    look_back = LookBack[Passage]()
    for run in runs:
        passages = [item for item in run if isinstance(item, Passage)]
        before = look_back.before(passages[0]) if passages else []
        for passage in passages:
            look_back.add(passage)
        yield run, before


class Pipeline:
    """Without `filtering`, every sentence gets every layer. The results are the same."""

    def __init__(self, engine: Engine, annotator: Annotator, *, filtering: bool = True) -> None:
        self.engine = engine
        self.annotator = annotator
        self._reader = DocumentReader(annotator)
        self._filtering = filtering

    @cached_property
    def _prefilter(self) -> Prefilter:
        return Prefilter(self.engine, self.annotator.surface_forms)

    def results(self, items: Iterable[Passage | Fault], before: Iterable[Passage] = ()) -> list[Fact | Fault]:
        """In the order of the input, whose faults are passed on. `before` is what `LookBack` holds for the first."""
        pieces = (piece for item in items for piece in ([item] if isinstance(item, Fault) else split(item)))
        earlier: list[Sentence | Fault] = [sentence for passage in before for sentence in split(passage)]
        results: list[Fact | Fault] = []
        for chunk, look_back in islice(with_look_back(chain([earlier], chunks(pieces))), 1, None):
            places = [place for place, piece in enumerate(chunk) if isinstance(piece, Sentence)]
            text = [piece for piece in (*look_back, *chunk) if isinstance(piece, Sentence)]
            placed: list[tuple[int, Fact | Fault]] = []
            placed += ((place, piece) for place, piece in enumerate(chunk) if isinstance(piece, Fault))
            numbers, batch = self._worth_reading(text[len(look_back) :])
            if batch:
                batch = self._reader.reading(batch, text, (len(look_back) + number for number in numbers)).batch
                placed += ((places[numbers[at]], result) for at, result in self.engine.facts_by_sentence(batch))
            results += (result for _, result in sorted(placed, key=itemgetter(0)))
        return results

    def facts_of(self, batch: Batch, raw: Sequence[Sentence], docs: Sequence[str]) -> list[Fact | Fault]:
        """Of these documents, whose sentences bring their tokens, and perhaps more, but for those that are `raw`."""
        batches = [batch, self.annotator.tokenize(raw)] if raw else [batch]
        batches = [self.complete(each, self.engine.layers) for each in batches if len(each)]
        order = {doc: number for number, doc in enumerate(docs)}
        text = sorted(chain(*(each.sentences for each in batches)), key=lambda each: (order[each.doc], each.start))
        place_of = {(sentence.doc, sentence.start): place for place, sentence in enumerate(text)}
        parts = [(each, [place_of[sentence.doc, sentence.start] for sentence in each.sentences]) for each in batches]
        placed = [
            (places[at], result)
            for (_, places), reading in zip(parts, self._reader.readings(parts, text), strict=True)
            for at, result in self.engine.facts_by_sentence(reading.batch)
        ]
        return [result for _, result in sorted(placed, key=itemgetter(0))]

    def complete(self, batch: Batch, layers: Layer) -> Batch:
        """Literals can do without a lemmatiser, so a pipeline that has only an entity ruler serves for them."""
        tables = self.engine.program.tables
        only_literals = Layer.PARSE not in layers and max(tables.attributes, default=LOWER) <= LOWER
        if only_literals and Layer.TAGS in layers & ~batch.layers and Layer.TAGS not in self.annotator.layers:
            layers &= ~Layer.TAGS
        return self.annotator.add(batch, layers)

    def _worth_reading(self, sentences: Sequence[Sentence]) -> tuple[list[int], Batch | None]:
        """The sentences in which a rule may match, by their numbers and as a batch."""
        # The lemmas of parsed input are not the model's, so the filter cannot know their forms.
        triggers = {
            number: None if sentence.tokens or not self._filtering else self._prefilter.triggers_in(sentence.text)
            for number, sentence in enumerate(sentences)
        }
        numbers = [number for number, found in triggers.items() if found is None or self._prefilter.passes(found, None)]
        if not numbers:
            return [], None
        batch, layers = self.annotator.tokenize([sentences[number] for number in numbers]), self.engine.layers
        if not self._filtering:
            return numbers, self.complete(batch, layers)
        if Layer.ENTITIES in layers:
            batch = self.annotator.add(batch, Layer.ENTITIES)
            kept = [
                at
                for at, (number, types) in enumerate(zip(numbers, possible_types(batch), strict=True))
                if (found := triggers[number]) is None or self._prefilter.passes(found, types)
            ]
            batch = batch.select(kept)
            # Tags and parse share most of their work, and reading the document needs both.
            has_parser = (
                not kept or all(each.tokens for each in batch.sentences) or Layer.PARSE in self.annotator.layers
            )
            return [numbers[at] for at in kept], self.complete(
                batch, Layer.ALL if has_parser else layers
            ) if kept else None
        batch = self.complete(batch, layers)  # Rules over tokens can be matched before the costly layers are added.
        matches = self.engine.matcher.match(batch)
        kept = np.unique(np.concatenate([matches.rows[:, SENTENCE], matches.abandoned[:, SENTENCE]])).tolist()
        return [numbers[at] for at in kept], batch.select(kept)
