"""Maxout layers with their normalisation, and a stack of them over windows of three tokens.

A window's products are done by Winograd's F(4, 3), which gets four outputs from six products in place of twelve (Lavin
and Gray, 2016). Tiles are cut from each sentence's own start, so its last bits depend on no other sentence.
"""

import math
from typing import NamedTuple

import numpy as np

from relboot.support.kernel import inlined, kernel
from relboot.text.network.affine import BLOCK_ROWS, KEPT_ROWS, Rounded, in_panels, multiply, room_for_rows
from relboot.text.network.lanes import (
    LANES,
    Floats,
    Indices,
    Shorts,
    aligned,
    larger,
    load,
    padded,
    spread,
    store,
    total,
)

PIECES = 3
_OUTPUTS, _INPUTS = 4, 6  # rows of a tile
_FILTERS = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
_IN_EVERY_OUTPUT = 1  # This product is added once to each output, so it carries the bias.
_LEAST_VARIANCE = 1e-8


def normalised_maximum(pieces: Floats, gain: Floats, shift: Floats) -> Floats:
    """`pieces` are by row, piece and unit."""
    best = pieces.max(axis=1)
    best -= best.mean(axis=1, keepdims=True)
    scale = 1 / np.sqrt(np.square(best).mean(axis=1, keepdims=True) + np.float32(_LEAST_VARIANCE))
    return np.asarray(best * scale * gain + shift, np.float32)


class _Layers(NamedTuple):
    """A row of `gains` and `shifts` is as wide as a token's vector, which is `units` and then zeros."""

    panels: Shorts  # by layer and product, on one axis
    endings: Floats
    gains: Floats
    shifts: Floats
    is_unit: Floats
    units: int


class _Scratch(NamedTuple):
    tiles: Indices  # for each, its first output's row, and how many outputs it has
    inputs: Floats  # by product, tile and unit
    rounded: Rounded
    products: Floats
    best: Floats  # of one tile's pieces


class Convolutions:
    """`weights` are by layer, piece and unit, and input."""

    def __init__(self, weights: Floats, biases: Floats, gains: Floats, shifts: Floats) -> None:
        depth, units = gains.shape
        windows = padded(weights.reshape(depth, PIECES, units, 3, units), 2)
        filters = np.einsum("fw,lpuwi->lfpui", _FILTERS, windows).astype(np.float32).reshape(depth * _INPUTS, -1, units)
        own_biases = np.zeros(filters.shape[:2], np.float32)
        own_biases[_IN_EVERY_OUTPUT::_INPUTS] = padded(biases.reshape(depth, PIECES, units), 2).reshape(depth, -1)
        is_unit = padded(np.ones(units, np.float32), 0)
        self._layers = _Layers(*in_panels(filters, own_biases), padded(gains, 1), padded(shifts, 1), is_unit, units)
        self._kept = self._room(KEPT_ROWS)

    def __call__(self, embeddings: Floats, form: Indices, bounds: Indices) -> Floats:
        """A vector for each token. The next call overwrites them."""
        depth = len(self._layers.gains)
        rows = 1 + len(form) + 2 * depth * len(bounds)
        room = self._kept if rows <= KEPT_ROWS else self._room(rows)
        _convolve(self._layers, embeddings, form, bounds, *room)
        return (room[0] if depth % 2 else room[1])[1 : 1 + len(form)]

    def _room(self, rows: int) -> tuple[Floats, Floats, _Scratch]:
        width = len(self._layers.is_unit)
        scratch = _Scratch(
            np.empty((rows, 2), np.intp),
            aligned(_INPUTS, BLOCK_ROWS, width),
            room_for_rows(width),
            aligned(_INPUTS, BLOCK_ROWS, self._layers.endings.shape[2]),
            aligned(_OUTPUTS, width),
        )
        return aligned(rows, width), aligned(rows, width), scratch


@inlined
def _copy_row(source: Floats, row: int, target: Floats, to: int) -> None:
    width = source.shape[1]
    for unit in range(0, width, LANES):
        store(target, to * width + unit, load(source, row * width + unit))


@inlined
def _transform_inputs(vectors: Floats, row: int, count: int, inputs: Floats, tile: int) -> None:
    """Rows that the outputs do not need are read as row 0, all zeros: they would cancel, but not to the last bit."""
    width, apart = vectors.shape[1], BLOCK_ROWS * vectors.shape[1]
    two, four, five = spread(2), spread(4), spread(5)
    for unit in range(0, width, LANES):
        at, to = row * width + unit, tile * width + unit
        a, b, c = load(vectors, at - width), load(vectors, at), load(vectors, at + width)
        d = load(vectors, (at + 2 * width) * (count > 1))
        e = load(vectors, (at + 3 * width) * (count > 2))
        f = load(vectors, (at + 4 * width) * (count > 3))
        store(inputs, to, four * a - five * c + e)
        even, odd = e - four * c, d - four * b
        store(inputs, to + apart, even + odd)
        store(inputs, to + 2 * apart, even - odd)
        even, odd = e - c, two * (d - b)
        store(inputs, to + 3 * apart, even + odd)
        store(inputs, to + 4 * apart, even - odd)
        store(inputs, to + 5 * apart, four * b - five * d + f)


@inlined
def _best_pieces(products: Floats, tile: int, best: Floats) -> None:
    width, apart = best.shape[1], BLOCK_ROWS * products.shape[2]
    two, four, eight = spread(2), spread(4), spread(8)
    for unit in range(0, width, LANES):
        first = second = third = fourth = spread(-np.inf)
        for piece in range(PIECES):
            at = tile * products.shape[2] + piece * width + unit
            b, c = load(products, at + apart), load(products, at + 2 * apart)
            d, e = load(products, at + 3 * apart), load(products, at + 4 * apart)
            first = larger(first, load(products, at) + (b + c) + (d + e))
            second = larger(second, (b - c) + two * (d - e))
            third = larger(third, (b + c) + four * (d + e))
            fourth = larger(fourth, (b - c) + eight * (d - e) + load(products, at + 5 * apart))
        store(best, unit, first)
        store(best, width + unit, second)
        store(best, 2 * width + unit, third)
        store(best, 3 * width + unit, fourth)


@inlined
def _add_normalised(layers: _Layers, layer: int, best: Floats, output: int, old: Floats, new: Floats, row: int) -> None:
    width = best.shape[1]
    sums = squares = spread(0)
    for unit in range(0, width, LANES):
        sums = sums + load(best, output * width + unit)
    mean = spread(total(sums) / layers.units)
    for unit in range(0, width, LANES):
        apart = (load(best, output * width + unit) - mean) * load(layers.is_unit, unit)
        squares = squares + apart * apart
    scale = spread(1 / math.sqrt(total(squares) / layers.units + _LEAST_VARIANCE))
    for unit in range(0, width, LANES):
        scaled = (load(best, output * width + unit) - mean) * scale * load(layers.gains, layer * width + unit)
        at = row * width + unit
        store(new, at, load(old, at) + (scaled + load(layers.shifts, layer * width + unit)))


@kernel
def _convolve(
    layers: _Layers, embeddings: Floats, form: Indices, bounds: Indices, old: Floats, new: Floats, scratch: _Scratch
) -> None:
    """Each sentence lies between rows of padding, which start as zeros and pass through the layers as in thinc.

    `old` and `new` swap after each layer. At the end the tokens' vectors are in the last `new`, from row 1 on.
    """
    depth, tiles, sentences = len(layers.gains), scratch.tiles, len(bounds) - 1
    for sentence in range(sentences):
        first, stop = bounds[sentence], bounds[sentence + 1]
        for token in range(first - depth, stop + depth):
            source, row = (embeddings, form[token]) if first <= token < stop else (old, 0)
            _copy_row(source, row, old, 1 + token + depth * (2 * sentence + 1))
    for layer in range(depth):
        margin, count = depth - 1 - layer, 0  # A layer computes only the padding that a later one will read.
        for sentence in range(sentences):
            shift = 1 + depth * (2 * sentence + 1)
            stop = bounds[sentence + 1] + shift + margin
            for row in range(bounds[sentence] + shift - margin, stop, _OUTPUTS):
                tiles[count, 0], tiles[count, 1] = row, min(stop - row, _OUTPUTS)
                count += 1
        for first in range(0, count, BLOCK_ROWS):
            size = min(BLOCK_ROWS, count - first)
            for tile in range(size):
                _transform_inputs(old, tiles[first + tile, 0], tiles[first + tile, 1], scratch.inputs, tile)
            for at in range(_INPUTS):
                panels, endings = layers.panels[layer * _INPUTS + at], layers.endings[layer * _INPUTS + at]
                multiply(scratch.inputs[at], size, panels, endings, scratch.rounded, scratch.products[at])
            for tile in range(size):
                _best_pieces(scratch.products, tile, scratch.best)
                for output in range(tiles[first + tile, 1]):
                    _add_normalised(layers, layer, scratch.best, output, old, new, tiles[first + tile, 0] + output)
        old, new = new, old
    for sentence in range(sentences):
        for token in range(bounds[sentence], bounds[sentence + 1]):
            _copy_row(old, 1 + token + depth * (2 * sentence + 1), new, 1 + token)
