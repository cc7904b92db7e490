"""The inverted index. A segment covers a run of shards: sorted keys, each with the numbers of its sentences."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from relboot.corpus.keys import REPEATED, Every, Postings, Query
from relboot.corpus.parquet import SealedFile, encode, view
from relboot.corpus.shards import Numbers

Mask = NDArray[np.bool_]

_GROUP_WEIGHT = 1 << 15  # A look-up reads one row group of about this many sentence numbers.
_KEY_WEIGHT = 16
_FIRST_KEYS = "relboot.first_keys"
_CACHED_MASKS = 128


def encode_segment(postings: Postings, first: int) -> bytes:
    return _encode(pa.array(postings.keys, pa.string()), postings.bounds, first + postings.sentences)


def merge_segments(files: Sequence[SealedFile]) -> bytes:
    """One segment from several that follow one another."""
    table = pa.concat_tables([file.read(["key", "sentences"]) for file in files]).sort_by("key")  # stable
    keys, lists = table["key"].combine_chunks(), table["sentences"].combine_chunks()
    starts = np.flatnonzero(np.diff(view(keys.dictionary_encode().indices, np.int32), prepend=-1))
    bounds = view(lists.offsets, np.int32)[np.append(starts, len(keys))]
    return _encode(keys.take(starts), bounds, view(lists.values, np.int64))


def renumber_segment(file: SealedFile, first: int, numbers: Numbers, unmarked: Mask) -> bytes:
    """For each sentence from `first` on, `numbers` has its new number or -1; `unmarked` ones are repeats no more."""
    table = file.read(["key", "sentences"])
    keys, lists = table["key"].combine_chunks(), table["sentences"].combine_chunks()
    bounds, places = view(lists.offsets, np.int32), view(lists.values, np.int64) - first
    kept, marks = numbers[places] >= 0, keys.index(REPEATED).as_py()
    repeats = slice(bounds[marks], bounds[marks + 1])
    kept[repeats] &= ~unmarked[places[repeats]]
    bounds = np.append(0, np.cumsum(kept))[bounds]
    used = np.union1d(np.flatnonzero(np.diff(bounds)), [marks])
    return _encode(keys.take(used), np.append(bounds[used], bounds[-1]), numbers[places[kept]])


def _encode(keys: pa.Array, bounds: NDArray[np.integer], numbers: Numbers) -> bytes:
    weights = (bounds[1:] + _KEY_WEIGHT * np.arange(len(keys))) // _GROUP_WEIGHT
    starts = np.flatnonzero(np.diff(weights, prepend=-1))
    return encode(
        {"key": keys, "sentences": pa.ListArray.from_arrays(bounds.astype(np.int32), numbers)},
        [*starts.tolist(), len(keys)],
        rising=["sentences.list.element"],
        distinct=["key", "sentences"],
        metadata={_FIRST_KEYS: json.dumps(keys.take(starts).to_pylist())},
    )


class SegmentReader:
    def __init__(self, file: SealedFile, first: int, stop: int) -> None:
        """It covers the sentences from `first` to `stop`."""
        self._file = file
        self._first = first
        self._length = stop - first

    def search(self, query: Query, keys: Sequence[str], without: str | None) -> Numbers:
        """The sentences that answer a query, less those under the key `without`. `keys` are the query's, sorted."""
        filed = self._look_up(keys)

        def under(keys: Iterable[str], filed: Mapping[str, Numbers]) -> Mask:
            mask = np.zeros(self._length, bool)
            for key in keys:
                if key in filed:
                    mask[filed[key]] = True
            return mask

        def is_absent(query: Query) -> bool:
            if isinstance(query, Every):
                return any(map(is_absent, query.parts))
            return query not in filed if isinstance(query, str) else False

        @lru_cache(maxsize=_CACHED_MASKS)
        def answer(query: Query) -> Mask:
            if isinstance(query, str):
                return under([query], filed)
            if isinstance(query, Every):
                mask = np.ones(self._length, bool)
                for part in query.parts:
                    mask &= answer(part)
                return mask
            mask = under((part for part in query.parts if isinstance(part, str)), filed)
            for part in query.parts:
                if not isinstance(part, str) and not is_absent(part):
                    mask |= answer(part)
            return mask

        mask = answer(query)
        if without:
            mask = mask & ~under([without], self._look_up([without]))
        answer.cache_clear()
        filed.clear()
        return self._first + np.flatnonzero(mask)

    @cached_property
    def _first_keys(self) -> list[str]:
        return list(json.loads(self._file.open().metadata.metadata[_FIRST_KEYS.encode()]))

    def _look_up(self, keys: Sequence[str]) -> dict[str, Numbers]:
        """The sentences of each key that has any, counted from the segment's first."""
        filed = {}
        for group, wanted in groupby(keys, lambda key: max(bisect_right(self._first_keys, key) - 1, 0)):
            table = self._file.read(["key", "sentences"], [group])
            stored = table["key"].to_pylist()
            for key in wanted:
                row = bisect_right(stored, key) - 1
                if stored[row] == key:
                    filed[key] = view(table["sentences"][row].values, np.int64) - self._first
        return filed
