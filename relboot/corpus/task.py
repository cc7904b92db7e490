"""What a worker does. It gets sentences and returns the bytes of files, so only the indexer ever writes to a corpus."""

import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from relboot.corpus import shards
from relboot.corpus.keys import file_sentences
from relboot.corpus.manifest import CorpusError, Model, Shard
from relboot.corpus.parquet import seal_of
from relboot.corpus.segments import encode_segment
from relboot.corpus.shards import Entry, encode_shard, mentions_of
from relboot.support.collector import collector_paused
from relboot.text import ANNOTATION_VERSION
from relboot.text.annotator import Annotator
from relboot.text.batch import Batch
from relboot.text.document.reader import DocumentReader
from relboot.text.passage import Sentence

_ANNOTATING = threading.Lock()  # A Dask worker may have several threads; a pipeline serves one at a time.


class Task(NamedTuple):
    model: str  # its name or folder
    expected: Model
    number: int
    first: int
    entries: Sequence[Entry]
    before: Mapping[int, Sequence[Sentence]]  # for each entry whose document began in another shard, its look-back


class Built(NamedTuple):
    shard: Shard
    tables: dict[str, bytes]
    segment: bytes


def describe_model(model: str) -> Model:
    """As it is now: a worker of a cluster outlives changes to the model's folder."""
    return _describe(Annotator(model))


def _describe(annotator: Annotator) -> Model:
    return Model(annotator.identity, tuple(sorted(annotator.entity_types)), annotator.fingerprint, ANNOTATION_VERSION)


@lru_cache(maxsize=1)
def _annotator(model: str, expected: Model) -> Annotator:
    annotator = Annotator(model)
    found = _describe(annotator)
    if found.annotation != expected.annotation:
        raise CorpusError("a worker has another release of relboot; install the same one on every machine")
    if found.fingerprint != expected.fingerprint:
        raise CorpusError(f"a worker's copy of {model} differs from the corpus's; give every machine the same model")
    return annotator


@collector_paused()
def build_shard(task: Task) -> Built:
    sentences: list[Sentence] = []
    places = []
    for index, entry in enumerate(task.entries):
        if index:
            sentences += task.before.get(index, ())
        places.append(len(sentences))
        sentences.append(entry.sentence)
    with _ANNOTATING, threadpool_limits(1):
        batch = DocumentReader(_annotator(task.model, task.expected)).read(sentences, task.before.get(0, ()))
    if len(places) < len(sentences):
        batch = batch.select(places)
    return package(batch, task.entries, task.expected, task.number, task.first)


def package(batch: Batch, entries: Sequence[Entry], model: Model, number: int, first: int) -> Built:
    mentions, repeated = mentions_of(batch), [entry.repeated for entry in entries]
    tables = encode_shard(batch, entries, mentions, first)
    shard = Shard(
        number=number,
        first=first,
        sentences=len(batch),
        group_sentences=shards.GROUP_SENTENCES,
        repeated=sum(repeated),
        tokens=int(batch.bounds[-1]),
        layers=int(batch.layers),
        entity_types=tuple(sorted({mention.type for mention in mentions} - set(model.entity_types))),
        seals={table: seal_of(data) for table, data in tables.items()},
        place_fields=tuple(sorted({name for entry in entries for name in entry.sentence.place})),
    )
    return Built(shard, tables, encode_segment(file_sentences(batch, mentions, repeated), first))
