"""What a model is shown of a batch, and what it answers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from relboot.text.batch import Batch, Ints, strings_at
from relboot.text.segment.headlines import true_case

if TYPE_CHECKING:
    from spacy.language import Language

LONGEST_SENTENCE = 2000  # A longer one is shown in pieces, which bounds the model's memory.

Span = tuple[int, int, str]
Form = tuple[str, str, bool]
"""All that a model knows of one token: its word, the norm that the tokenizer gave it or "", and if a space follows."""


class ModelInput(NamedTuple):
    forms: Sequence[Form]  # distinct
    form: NDArray[np.intp]  # for each token
    bounds: NDArray[np.intp]  # of sentences, none empty

    def sentences(self) -> Iterator[list[Form]]:
        forms = [self.forms[form] for form in self.form.tolist()]
        return (forms[start:end] for start, end in pairwise(self.bounds.tolist()))


class Syntax(NamedTuple):
    """One item a token. `heads` are relative; they and `deps` are empty without a parse."""

    lemmas: list[str]
    pos: list[str]
    tags: list[str]
    heads: list[int]
    deps: list[str]


class Presenter:
    """Recovers from a batch's tokens what the model's own tokenizer would have told it: spaces and special norms."""

    def __init__(self, nlp: "Language") -> None:
        from spacy.attrs import NORM, ORTH, intify_attrs

        self._norms: dict[str, str] = {}  # "Calif." is "California"
        self._joined_norms: dict[tuple[str, str], tuple[str, str]] = {}  # "ca" is "can" before "n't"
        for rule in (getattr(nlp.tokenizer, "rules", None) or {}).values():
            pieces = [(piece[ORTH], piece.get(NORM, "")) for piece in map(intify_attrs, rule)]
            if len(pieces) == 1:
                self._norms.update(pieces)
            for (first, first_norm), (second, second_norm) in pairwise(pieces):
                self._joined_norms.setdefault((first, second), (first_norm, second_norm))
        self._seconds = {second for _, second in self._joined_norms}

    def present(self, batch: Batch, tokens: NDArray[np.intp], bounds: Ints) -> ModelInput:
        """These tokens of the batch, as sentences with these bounds."""
        strings, word = _true_cased(batch.words.strings, batch.tokens.word[tokens], bounds)
        spaced = _spaces(batch, tokens, bounds)
        keys, form = np.unique(word * 2 + spaced, return_inverse=True)
        words = [strings[key] for key in (keys // 2).tolist()]
        forms = [(w, self._norms.get(w, ""), bool(s)) for w, s in zip(words, (keys % 2).tolist(), strict=True)]

        joined = np.fromiter((w in self._seconds for w in words), np.bool_, len(words))[form]
        joined[1:] &= ~spaced[:-1]
        joined[bounds[:-1]] = False
        numbers: dict[Form, int] = {}
        form = np.fromiter((numbers.setdefault(known, len(numbers)) for known in forms), np.intp)[form]
        for second in np.flatnonzero(joined).tolist():
            norms = self._joined_norms.get((strings[word[second - 1]], strings[word[second]]), ())
            for token, norm in enumerate(norms, second - 1):
                form[token] = numbers.setdefault((strings[word[token]], norm, bool(spaced[token])), len(numbers))
        return ModelInput(list(numbers), form, _in_pieces(bounds))


def _true_cased(strings: Sequence[str], word: Ints, bounds: Ints) -> tuple[Sequence[str], Ints]:
    """With new words for those of headlines. Models learn from sentences, and take any capital for a name."""
    written = strings_at(strings, word)
    added: list[str] = []
    for start, end in pairwise(bounds.tolist()):
        own = written[start:end]
        if (cased := true_case(own)) is not own:
            word[start:end] = len(strings) + len(added) + np.arange(end - start)
            added += cased
    return [*strings, *added] if added else strings, word


def _spaces(batch: Batch, tokens: NDArray[np.intp], bounds: Ints) -> NDArray[np.bool_]:
    """As if the hidden tokens had never been written: "Acme <ACM>, a" reads "Acme, a", and "by <Acme>" "by Acme"."""
    following = tokens[1:]
    spaced = np.zeros(len(tokens), np.bool_)
    spaced[:-1] = batch.tokens.start[following] > batch.tokens.end[following - 1]
    for token in np.flatnonzero(np.diff(tokens) > 1).tolist():
        spaced[token] |= batch.words[batch.tokens.word[following[token]]][0].isalnum()
    spaced[bounds[1:] - 1] = False
    return spaced


def _in_pieces(bounds: Ints) -> NDArray[np.intp]:
    long = np.flatnonzero(np.diff(bounds) > LONGEST_SENTENCE)
    if not len(long):
        return bounds.astype(np.intp)
    cuts = [np.arange(bounds[sentence], bounds[sentence + 1], LONGEST_SENTENCE) for sentence in long]
    return np.unique(np.concatenate([bounds, *cuts])).astype(np.intp)
