"""What spaCy's embedding layer knows of a word: the hashes of its norm, prefix, suffix and shape, and its vector."""

import string
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDS, ORTH
from spacy.lang.lex_attrs import word_shape
from spacy.strings import get_string_id
from spacy.vocab import Vocab

from relboot.support.memo import memoised
from relboot.text.model_input import Form

FEATURES = frozenset({"NORM", "LOWER", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"})
_REMEMBERED_WORDS = 16_384  # Enough for the second encoder to find what the first has just asked for.
_ONE_OF_EACH_KIND = bytes.maketrans(
    (string.ascii_lowercase + string.ascii_uppercase + string.digits).encode(), b"x" * 26 + b"X" * 26 + b"0" * 10
)


class Features:
    def __init__(self, vocab: Vocab) -> None:
        getters = vocab.lex_attr_getters  # type: ignore[attr-defined]
        self._hashers = {name: _hasher(getters[IDS[name]]) for name in FEATURES - {"SPACY", "IS_SPACE"}}
        self._vocab = vocab

    @property
    def knows_vectors(self) -> bool:
        """Whether they are a plain table, by a word's own spelling."""
        table: Any = self._vocab.vectors
        is_plain = getattr(table, "mode", "") == "default" and getattr(table, "attr", ORTH) == ORTH
        return is_plain and isinstance(table.data, np.ndarray) and table.size > 0

    def vectors(self, forms: Sequence[Form]) -> NDArray[np.float32]:
        """Zeros for a word that has none."""
        table: Any = self._vocab.vectors
        rows = np.array([table.key2row.get(get_string_id(word), -1) for word, _, _ in forms])
        return np.where(rows[:, None] < 0, 0, table.data[rows]).astype(np.float32)

    def values(self, feature: str, forms: Sequence[Form]) -> NDArray[np.uint64]:
        if feature == "SPACY":
            values: list[int] = [spaced for _, _, spaced in forms]
        elif feature == "IS_SPACE":
            values = [word.isspace() for word, _, _ in forms]
        elif feature == "NORM":
            hashed = self._hashers[feature]
            values = [get_string_id(norm) if norm else hashed(word) for word, norm, _ in forms]
        else:
            values = list(map(self._hashers[feature], [word for word, _, _ in forms]))
        return np.array(values, np.uint64)


def _hasher(getter: Callable[[str], str]) -> Callable[[str], int]:
    hashed: Callable[[str], int] = memoised(lambda word: get_string_id(getter(word)), _REMEMBERED_WORDS)

    def hashed_shape(word: str) -> int:
        """Words are many and their shapes few."""
        return hashed(word.encode().translate(_ONE_OF_EACH_KIND).decode() if word.isascii() else word)

    return hashed_shape if getter is word_shape else hashed
