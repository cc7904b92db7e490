"""Matrix products in which a row's result depends on that row alone, and is the same on every processor.

BLAS sums floats in an order that varies with a row's place in the matrix, so the last bits of a sentence's scores, and
now and then a label, would vary with its batch. Here both factors are rounded to 16-bit integers, whose sums are exact
in any order, and of which a register holds twice as many. A product is then right to about one part in 10,000.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from relboot.support.kernel import has_instructions, inlined, kernel
from relboot.text.network.lanes import (
    LANES,
    VECTOR,
    Floats,
    Shorts,
    aligned,
    aligned_copy,
    emit_spread,
    load,
    padded,
    spread,
    store_rounded,
    total,
)

# The sums of one tile fill three quarters of the registers: 24 of AVX-512's or NEON's 32, or 12 of AVX2's 16.
TILE_ROWS, _TILE_VECTORS = (8, 3) if has_instructions("avx512f") else (6, 1)
TILE_COLUMNS = _TILE_VECTORS * LANES
# x86 multiplies neighbours and adds them in one step (`pmaddwd`, or VNNI's `vpdpwssd`). NEON takes them one by one.
_STEP = 2 if has_instructions("sse2") else 1
BLOCK_ROWS = 24  # These rows and one panel of weights stay in the first-level cache.
KEPT_ROWS = 2600  # Room for a usual run of sentences is kept. A long Doc gets its own, and gives it back.
# No dot product exceeds the product of its vectors' lengths, and that of these two fits 32 bits, rounding included.
_ROW_LENGTH, _WEIGHTS_LENGTH, _LARGEST = 32_700, 64_000, 32_767
_TINY = 1e-30


class Rounded(NamedTuple):
    """Room for a block of inputs. Each row times its scale is about the input."""

    values: Shorts
    scales: Floats


class Affine:
    """`inputs @ weights.T + bias`."""

    def __init__(self, weights: Floats, bias: Floats | None = None) -> None:
        self.width = len(weights)
        self._panels, self._endings = in_panels(weights, np.zeros(self.width, np.float32) if bias is None else bias)
        self._rounded = room_for_rows(weights.shape[1])
        self._outputs = aligned(KEPT_ROWS, self._endings.shape[1])

    def __call__(self, inputs: Floats) -> Floats:
        return self.padded(padded(inputs, 1))[:, : self.width].copy()

    def padded(self, inputs: Floats) -> Floats:
        """Both inputs and outputs have spare columns of zeros, to fill whole vectors. The next call overwrites them."""
        rows = len(inputs) + BLOCK_ROWS
        outputs = self._outputs if rows <= KEPT_ROWS else aligned(rows, self._outputs.shape[1])
        multiply(inputs, len(inputs), self._panels, self._endings, self._rounded, outputs)
        return outputs[: len(inputs)]


def in_panels(weights: Floats, bias: Floats) -> tuple[Shorts, Floats]:
    """For `multiply`: a panel for every few outputs, and each output's scale and bias. Layers may be stacked."""
    columns = padded(padded(weights, -1), -2, to=TILE_COLUMNS).astype(np.float64)
    scales = np.maximum(np.linalg.norm(columns, axis=-1) / _WEIGHTS_LENGTH, np.abs(columns).max(axis=-1) / _LARGEST)
    scales = np.maximum(scales, _TINY).astype(np.float32)
    *layers, _, depth = columns.shape
    rounded = np.nan_to_num(np.rint(columns / scales[..., None])).astype(np.int16)
    panels = rounded.reshape(*layers, -1, TILE_COLUMNS, depth // _STEP, _STEP).swapaxes(-2, -3)
    endings = np.stack([scales, padded(bias, -1, to=TILE_COLUMNS)], axis=-2)
    return aligned_copy(panels.reshape(*layers, -1, depth * TILE_COLUMNS)), aligned_copy(endings)


def room_for_rows(depth: int) -> Rounded:
    return Rounded(aligned_copy(padded(np.zeros((BLOCK_ROWS, depth), np.int16), 1)), aligned(BLOCK_ROWS))


def _emit_products(builder: Any, weights: Any, source: Any) -> Any:
    """Of each lane's weights and the `_STEP` inputs at the source, summed."""
    sums, widened = (ir.VectorType(ir.IntType(32), count) for count in (LANES, LANES * _STEP))
    inputs = builder.load(builder.bitcast(source, ir.IntType(16 * _STEP).as_pointer()), align=2)
    repeated = builder.bitcast(emit_spread(builder, inputs), weights.type)
    products = builder.mul(builder.sext(weights, widened), builder.sext(repeated, widened))
    if _STEP == 1:
        return products
    return builder.add(*(builder.shuffle_vector(products, products, sums([*range(at, 2 * LANES, 2)])) for at in (0, 1)))


@intrinsic  # type: ignore[untyped-decorator]
def multiply_tile(
    _: Any, values: Any, scales: Any, panels: Any, endings: Any, outputs: Any, row: Any, to: Any, panel: Any
) -> Any:
    """One tile of the outputs, from row `to` on, for the rounded inputs from `row` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        arrays = zip(signature.args[:5], arguments, strict=False)
        values, scales, panels, endings, outputs = (context.make_array(kind)(context, builder, a) for kind, a in arrays)
        first_row, first_output, panel = arguments[5:]
        index, sums = panel.type, ir.VectorType(ir.IntType(32), LANES)
        column, shorts = builder.mul(panel, index(TILE_COLUMNS)), ir.VectorType(ir.IntType(16), LANES * _STEP)

        def address(array: Any, row: Any, column: Any) -> Any:
            return builder.gep(
                array.data, [builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)]
            )

        def vectors_at(start: Any, kind: Any) -> list[Any]:
            first = builder.bitcast(start, kind.as_pointer())
            return [builder.gep(first, [index(place)]) for place in range(_TILE_VECTORS)]

        rows = [builder.add(first_row, index(offset)) for offset in range(TILE_ROWS)]
        totals = [[cgutils.alloca_once_value(builder, sums(None)) for _ in range(_TILE_VECTORS)] for _ in rows]
        depth = builder.extract_value(values.shape, 1)
        with cgutils.for_range_slice(builder, index(0), depth, index(_STEP)) as (step, _):
            start = address(panels, panel, builder.mul(step, index(TILE_COLUMNS)))
            weights = [builder.load(at, align=2) for at in vectors_at(start, shorts)]
            for row, own in zip(rows, totals, strict=True):
                source = address(values, row, step)
                for each, at in zip(weights, own, strict=True):
                    builder.store(builder.add(builder.load(at), _emit_products(builder, each, source)), at)
        factors, biases = (
            [builder.load(at, align=4) for at in vectors_at(address(endings, index(which), column), VECTOR)]
            for which in (0, 1)
        )
        for offset, (row, own) in enumerate(zip(rows, totals, strict=True)):
            scale = emit_spread(builder, builder.load(builder.gep(scales.data, [row])))
            targets = vectors_at(address(outputs, builder.add(first_output, index(offset)), column), VECTOR)
            for at, factor, bias, target in zip(own, factors, biases, targets, strict=True):
                product = builder.fmul(builder.fmul(builder.sitofp(builder.load(at), VECTOR), scale), factor)
                builder.store(builder.fadd(product, bias), target, align=4)

    return types.void(values, scales, panels, endings, outputs, types.intp, types.intp, types.intp), emit


@inlined
def _round_rows(inputs: Floats, first: int, count: int, rounded: Rounded) -> None:
    depth, width = rounded.values.shape[1], inputs.shape[1]
    for row in range(count):
        squares = spread(_TINY)
        for at in range((first + row) * width, (first + row) * width + depth, LANES):
            squares = squares + load(inputs, at) * load(inputs, at)
        rounded.scales[row] = math.sqrt(total(squares)) * (1 / _ROW_LENGTH)
    for row in range(count):
        factor = spread(1 / rounded.scales[row])
        for at in range(0, depth, LANES):
            store_rounded(rounded.values, row * depth + at, load(inputs, (first + row) * width + at) * factor)


@kernel
def multiply(inputs: Floats, rows: int, panels: Shorts, endings: Floats, rounded: Rounded, outputs: Floats) -> None:
    """Of the first rows of the inputs. The outputs need room for whole blocks."""
    for block in range(0, rows, BLOCK_ROWS):
        count = min(BLOCK_ROWS, rows - block)
        _round_rows(inputs, block, count, rounded)
        for panel in range(len(panels)):
            for row in range(0, count, TILE_ROWS):
                multiply_tile(rounded.values, rounded.scales, panels, endings, outputs, row, block + row, panel)
