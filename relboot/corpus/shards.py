"""A batch as Parquet tables, and back. In each table, row group i holds the same run of sentences."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, Self, overload

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from relboot.corpus.manifest import Shard
from relboot.corpus.parquet import SealedFile, encode, joined, view
from relboot.english.names import normal_name
from relboot.text.batch import ANAPHOR, Batch, Ints, Layer, Links, Role, Tokens, Vocabulary, entity_bounds
from relboot.text.passage import Entity, ParsedToken, Sentence

Numbers = NDArray[np.int64]

TABLES = ("sentences", "tokens", "links", "entities")
GROUP_SENTENCES = 1024  # What a look-up reads for one sentence. Smaller groups slow a full read down.

_WORDS = ("word", "lemma")
_LABELS = ("pos", "tag", "dep", "entity")
_SENTENCE_COLUMNS = ("doc", "text", "start", "given_entities", "given_tokens", "kept")
_LATER_COLUMNS = ("date", "source", "page", "position")  # which older shards lack


class Document(NamedTuple):
    """`updating.identity` explains the source and the key."""

    number: int
    doc: str
    source: str
    key: str
    opening: int  # the fingerprint of its first passage
    position: str | None = None  # in its file, as JSON


class Entry(NamedTuple):
    """A sentence on its way into a corpus, with the fingerprints of its document so far and of its wording."""

    sentence: Sentence
    document: Document
    fingerprint: int
    wording: int
    repeated: bool


class Mention(NamedTuple):
    """An entity; offsets count in its sentence's text.

    `name` is the normal name of what it stands for. `spelling` is that of its text, or `name` for a pronoun.
    """

    sentence: int
    start: int
    end: int
    type: str
    text: str
    name: str
    spelling: str


@dataclass(frozen=True)
class CorpusBatch(Batch):
    """A batch that knows where in the corpus its sentences are, and which repeat an earlier one."""

    numbers: Numbers
    repeated: NDArray[np.bool_]

    def select(self, chosen: Iterable[int] | NDArray[np.integer]) -> Self:
        indices = chosen if isinstance(chosen, np.ndarray) else np.fromiter(chosen, np.int64)
        return replace(super().select(indices), numbers=self.numbers[indices], repeated=self.repeated[indices])


def owners(bounds: Ints) -> Numbers:
    """For each item of a flat array, the index of its sentence."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def mentions_of(batch: Batch) -> list[Mention]:
    tokens = batch.tokens
    firsts, stops = entity_bounds(batch)
    columns = owners(batch.bounds)[firsts], tokens.start[firsts], tokens.end[stops - 1], tokens.entity[firsts]
    mentions, texts = [], [sentence.text for sentence in batch.sentences]
    for sentence, start, end, code, known_as, flags in zip(
        *(column.tolist() for column in (*columns, tokens.name[firsts], tokens.flags[firsts])), strict=True
    ):
        label, text = batch.labels[code], texts[sentence][start:end]
        name = normal_name(fullest := batch.names[known_as] or text, label)
        spelling = name if flags & ANAPHOR or fullest == text else normal_name(text, label)
        mentions.append(Mention(sentence, start, end, label, text, name, spelling))
    return mentions


def encode_shard(batch: Batch, entries: Sequence[Entry], mentions: Sequence[Mention], first: int) -> dict[str, bytes]:
    """The content of each table's file."""
    cuts = row_group_cuts(len(batch), GROUP_SENTENCES)
    return {
        "sentences": encode_table("sentences", _sentence_columns(batch, entries, first), cuts),
        "tokens": encode_table("tokens", _token_columns(batch, first), batch.bounds[cuts]),
        "links": encode_table("links", _link_columns(batch, first), batch.links.bounds[cuts]),
        "entities": encode_table("entities", _entity_columns(mentions, first), np.array([0, len(mentions)])),
    }


def row_group_cuts(sentences: int, group_sentences: int) -> Numbers:
    return np.append(np.arange(0, sentences, group_sentences), sentences)


def encode_table(name: str, columns: Mapping[str, Any], cuts: NDArray[np.integer]) -> bytes:
    rising = [column for column in ("sentence", "token", "document") if column in columns]
    return encode(columns, cuts.tolist(), rising=rising, distinct=["text", "wording"] if name == "sentences" else [])


def _texts(strings: Iterable[str | None]) -> pa.Array:
    return pa.array(list(strings), pa.string())


def _sentence_columns(batch: Batch, entries: Sequence[Entry], first: int) -> dict[str, Any]:
    sentences = [entry.sentence for entry in entries]
    return {
        "sentence": first + np.arange(len(batch), dtype=np.int64),
        "doc": _texts(sentence.doc for sentence in sentences),
        "start": np.array([sentence.start for sentence in sentences], np.int64),
        "text": _texts(sentence.text for sentence in sentences),
        "date": _texts(sentence.date for sentence in sentences),
        "source": _texts(entry.document.source for entry in entries),
        "page": pa.array([sentence.page for sentence in sentences], pa.int32()),
        "position": _texts(entry.document.position for entry in entries),
        "repeated": np.array([entry.repeated for entry in entries]),
        "kept": _texts(json.dumps(dict(sentence.kept)) if sentence.kept else None for sentence in sentences),
        "given_entities": _texts(None if s.entities is None else json.dumps(s.entities) for s in sentences),
        "given_tokens": _texts(None if s.tokens is None else json.dumps(s.tokens) for s in sentences),
        "tokens": np.diff(batch.bounds).astype(np.int32),
        "links": np.diff(batch.links.bounds).astype(np.int32),
        "document": np.array([entry.document.number for entry in entries], np.int64),
        "key": _texts(entry.document.key for entry in entries),
        "opening": np.array([entry.document.opening for entry in entries], np.int64),
        "fingerprint": np.array([entry.fingerprint for entry in entries], np.int64),
        "wording": np.array([entry.wording for entry in entries], np.int64),
    }


def _token_columns(batch: Batch, first: int) -> dict[str, Any]:
    sentence = owners(batch.bounds)
    columns, words, labels = batch.tokens._asdict(), _texts(batch.words.strings), _texts(batch.labels)
    columns |= {name: words.take(columns[name]) for name in _WORDS}
    # Codes are written faster than strings, but each row group then lists all the strings: that suits only labels.
    columns |= {name: pa.DictionaryArray.from_arrays(columns[name], labels) for name in _LABELS}
    columns["name"] = _texts(batch.names).take(columns["name"])
    return {
        "sentence": first + sentence,
        "token": (np.arange(len(sentence)) - batch.bounds[sentence]).astype(np.int32),
        **columns,
    }


def _link_columns(batch: Batch, first: int) -> dict[str, Any]:
    links = batch.links
    return {
        "sentence": first + owners(links.bounds),
        "head": links.head,
        "role": _texts(role.name for role in Role).take(links.role),
        "dependent": links.dependent,
    }


def _entity_columns(mentions: Sequence[Mention], first: int) -> dict[str, Any]:
    return {
        "sentence": np.array([first + mention.sentence for mention in mentions], np.int64),
        **{name: np.fromiter(map(attrgetter(name), mentions), np.int32) for name in ("start", "end")},
        **{name: _texts(map(attrgetter(name), mentions)) for name in ("type", "text", "name")},
    }


class ShardReader:
    def __init__(self, folder: Path, shard: Shard) -> None:
        self._folder = folder
        self._shard = shard

    def table(self, name: str, *, whole: bool) -> SealedFile:
        file = SealedFile(self._folder / self._shard.file(name), self._shard.seals[name])
        if whole:
            file.verify()
        file.open({"tokens": (*_WORDS, *_LABELS, "name"), "links": ("role",)}.get(name, ()))
        return file

    def read(self, numbers: Numbers | None = None) -> CorpusBatch:
        """All sentences, or those with these rising numbers, for which only their row groups are read."""
        if numbers is None or len(numbers) == self._shard.sentences:
            batch, words = self._read_groups(None)
            return replace(batch, words=Vocabulary(words.to_pylist()))
        groups = (numbers - self._shard.first) // self._shard.group_sentences
        batch, words = self._read_groups(sorted(set(groups.tolist())))
        return _with_used_words(batch.select(np.searchsorted(batch.numbers, numbers)), words)

    def _read_groups(self, groups: list[int] | None) -> tuple[CorpusBatch, pa.Array]:
        """A batch without its vocabulary, and the words."""
        sentences, tokens, links = (self.table(name, whole=groups is None) for name in TABLES[:3])
        outline = sentences.read(["sentence", "repeated", "tokens", "links"], groups)
        columns, words, labels, names = _decode_tokens(tokens.read(Tokens._fields, groups))
        batch = CorpusBatch(
            sentences=_StoredSentences(sentences, groups, len(outline)),
            bounds=_bounds(outline["tokens"]),
            tokens=columns,
            links=_decode_links(links.read(Links._fields[1:], groups), _bounds(outline["links"])),
            words=Vocabulary(()),
            labels=labels,
            names=names,
            layers=Layer(self._shard.layers),
            numbers=joined(outline["sentence"].chunks, np.int64),
            repeated=np.array(outline["repeated"].to_pylist(), bool),
        )
        return batch, words


def _bounds(lengths: pa.ChunkedArray) -> Ints:
    bounds = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(joined(lengths.chunks), out=bounds[1:])
    return bounds


def _recoded(column: pa.ChunkedArray, codes: dict[str, int]) -> Ints:
    """A dictionary column as the given codes; strings that have none get the next."""
    parts = [np.empty(0, np.int32)]
    for chunk in column.chunks:
        own = np.array([codes.setdefault(label, len(codes)) for label in chunk.dictionary.to_pylist()], np.int32)
        parts.append(own.take(view(chunk.indices, np.int32)))
    return np.concatenate(parts)


def _decode_tokens(table: pa.Table) -> tuple[Tokens, pa.Array, list[str], list[str]]:
    labels, names = {"": 0}, {"": 0}
    columns = {name: _recoded(table[name], labels) for name in _LABELS}
    columns |= {name: joined(table[name].chunks) for name in ("start", "end", "head", "flags")}
    words = pa.chunked_array([*table["word"].chunks, *table["lemma"].chunks]).unify_dictionaries()
    columns["word"], columns["lemma"] = np.split(joined(chunk.indices for chunk in words.chunks), 2)
    # Format 1 has no names.
    columns["name"] = (
        _recoded(table["name"], names) if "name" in table.column_names else np.zeros_like(columns["flags"])
    )
    return Tokens(**columns), words.chunk(0).dictionary, list(labels), list(names)


def _decode_links(table: pa.Table, bounds: Ints) -> Links:
    roles = _recoded(table["role"], {role.name: role.value for role in Role})
    return Links(bounds, joined(table["head"].chunks), roles, joined(table["dependent"].chunks))


def _with_used_words(batch: CorpusBatch, words: pa.Array) -> CorpusBatch:
    """Matching costs something for each word of the vocabulary, so a selection gets only its own."""
    tokens = batch.tokens
    used = np.zeros(len(words), bool)
    used[tokens.word] = used[tokens.lemma] = True
    codes = np.cumsum(used, dtype=np.int32) - 1
    offsets, data = np.frombuffer(words.buffers()[1], np.int32, len(words) + 1), words.buffers()[2].to_pybytes()
    spans = zip(offsets[:-1][used].tolist(), offsets[1:][used].tolist(), strict=True)
    return replace(
        batch,
        tokens=tokens._replace(word=codes[tokens.word], lemma=codes[tokens.lemma]),
        words=Vocabulary([data[start:end].decode() for start, end in spans]),
    )


class _StoredSentences(Sequence[Sentence]):
    """The text is read when the first sentence is asked for."""

    def __init__(self, file: SealedFile, groups: list[int] | None, length: int) -> None:
        self._file = file
        self._groups = groups
        self._length = length

    @cached_property
    def _columns(self) -> dict[str, pa.ChunkedArray]:
        table = self._file.read((*_SENTENCE_COLUMNS, *_LATER_COLUMNS), self._groups)
        return dict(zip(table.column_names, table.columns, strict=True))

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: int) -> Sentence: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Sentence]: ...
    def __getitem__(self, index: int | slice) -> Sentence | Sequence[Sentence]:
        if isinstance(index, slice):
            return [self[place] for place in range(self._length)[index]]
        row = {name: column[int(index)].as_py() for name, column in self._columns.items()}
        doc, text, start, entities, tokens, kept = (row[name] for name in _SENTENCE_COLUMNS)
        return Sentence(
            doc,
            text,
            start,
            entities and tuple(Entity(*entity) for entity in json.loads(entities)),
            tokens and tuple(ParsedToken(*token) for token in json.loads(tokens)),
            json.loads(kept) if kept else {},
            row.get("date"),
            row.get("source", ""),
            row.get("page"),
            json.loads(row["position"]) if row.get("position") else {},
        )
