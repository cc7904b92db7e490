"""spaCy's `Tok2Vec`: hashed embeddings, computed once for each form, under layers of windowed maxout."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model, NumpyOps

from relboot.support.kernel import kernel
from relboot.text.model_input import Form, ModelInput
from relboot.text.network.affine import Affine
from relboot.text.network.features import Features
from relboot.text.network.lanes import Floats, Indices, padded
from relboot.text.network.maxout import PIECES, Convolutions, normalised_maximum

_REMEMBERED_FORMS = 65_536
_TILE_TOKENS = 400  # Sentences are encoded about this many tokens at a time, to stay in the processor's cache.
_OPS = NumpyOps()


def layers_named(model: Model[Any, Any], name: str) -> list[Model[Any, Any]]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


def parameter(layer: Model[Any, Any], name: str) -> Floats:
    return np.ascontiguousarray(_OPS.asarray(layer.get_param(name)), np.float32)


def _maxout_parameters(layers: Sequence[tuple[Model[Any, Any], Model[Any, Any]]]) -> tuple[Floats, ...]:
    """The weights, biases, gains and shifts of layers of one shape, each with its normalisation."""
    weights = np.stack([np.concatenate(parameter(maxout, "W").transpose(1, 0, 2)) for maxout, _ in layers])
    biases = np.stack([parameter(maxout, "b").T.reshape(-1) for maxout, _ in layers])
    return weights, biases, *(np.stack([parameter(norm, name) for _, norm in layers]) for name in "Gb")


class Encoder:
    def __init__(self, model: Model[Any, Any], features: Features) -> None:
        mixer, *convolutions = zip(layers_named(model, "maxout"), layers_named(model, "layernorm"), strict=True)
        self._embedder = _Embedder(model, _maxout_parameters([mixer]), features)
        self._convolutions = Convolutions(*_maxout_parameters(convolutions))

    def encode(self, shown: ModelInput) -> Iterator[tuple[Floats, Indices]]:
        """For each run of sentences, a vector a token and the sentences' bounds within the run.

        The vectors may have spare columns, and the next run overwrites them.
        """
        embeddings = padded(self._embedder.embed(shown.forms), -1)
        edges, first = shown.bounds.tolist(), 0
        while first < len(edges) - 1:
            last = min(bisect_left(edges, edges[first] + _TILE_TOKENS, first), len(edges) - 1)
            form, bounds = shown.form[edges[first] : edges[last]], shown.bounds[first : last + 1] - edges[first]
            yield self._convolutions(embeddings, form, bounds), bounds
            first = last


class _Embedder:
    def __init__(self, model: Model[Any, Any], mixer: Sequence[Floats], features: Features) -> None:
        self._names: list[str] = layers_named(model, "extract_features")[0].attrs["columns"]
        self._tables = [(parameter(layer, "E"), layer.attrs["seed"]) for layer in layers_named(model, "hashembed")]
        self._of_vectors = [Affine(parameter(layer, "W")) for layer in layers_named(model, "static_vectors")]
        weights, biases, self._gain, self._shift = (parameters[0] for parameters in mixer)
        self._mixer = Affine(weights, biases)
        self._features = features
        self._rows: dict[Form, int] = {}
        self._remembered = np.empty((_REMEMBERED_FORMS, len(self._gain)), np.float32)

    def embed(self, forms: Sequence[Form]) -> Floats:
        rows = [self._rows.get(form, -1) for form in forms]
        embeddings = self._remembered.take(rows, axis=0)
        unknown = [place for place, row in enumerate(rows) if row < 0]
        for first in range(0, len(unknown), _TILE_TOKENS):
            places = unknown[first : first + _TILE_TOKENS]
            new = [forms[place] for place in places]
            embeddings[places] = computed = self._compute(new)
            self._remember(new, computed)
        return embeddings

    def _remember(self, forms: Sequence[Form], embeddings: Floats) -> None:
        if len(self._rows) + len(forms) > len(self._remembered):
            self._rows.clear()
        first = len(self._rows)
        self._remembered[first : first + len(forms)] = embeddings
        self._rows.update(zip(forms, range(first, first + len(forms)), strict=True))

    def _compute(self, forms: Sequence[Form]) -> Floats:
        count, width = len(forms), self._remembered.shape[1]
        parts = np.empty((count, len(self._tables) + len(self._of_vectors), width), np.float32)
        for part, (name, (table, seed)) in enumerate(zip(self._names, self._tables, strict=True)):
            _look_up(table, _OPS.hash(self._features.values(name, forms), seed), parts, part)
        for narrow in self._of_vectors:
            parts[:, -1] = narrow(self._features.vectors(forms))
        pieces = self._mixer(parts.reshape(count, -1)).reshape(count, PIECES, width)
        return normalised_maximum(pieces, self._gain, self._shift)


@kernel
def _look_up(table: Floats, keys: NDArray[np.uint32], parts: Floats, part: int) -> None:
    size = len(table)
    for item in range(len(keys)):
        first, second = table[keys[item, 0] % size], table[keys[item, 1] % size]
        third, fourth = table[keys[item, 2] % size], table[keys[item, 3] % size]
        output = parts[item, part]
        for unit in range(len(output)):
            output[unit] = first[unit] + second[unit] + third[unit] + fourth[unit]
