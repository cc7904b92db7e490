"""Matrix products in which a row's result depends on that row alone.

BLAS sums in an order that varies with a row's place in the matrix, so the last bits of a sentence's scores, and now and
then a label, would vary with its batch. Here each output is one chain of multiply-adds, always in the same order.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from relboot.support.kernel import has_instructions, kernel
from relboot.text.network.lanes import (
    LANES,
    VECTOR,
    Floats,
    Indices,
    aligned,
    aligned_copy,
    emit_multiply_add,
    emit_spread,
)

# The sums of one tile fill three quarters of the registers: 24 of AVX-512's or NEON's 32, or 12 of AVX2's 16.
# The tile's shape does not change the order of a sum.
_TILE_ROWS, _TILE_VECTORS = (8, 3) if has_instructions("avx512f") else (6, 1)
_TILE_COLUMNS = _TILE_VECTORS * LANES
_BLOCK_ROWS = 48  # These rows and one panel of weights stay in the first-level cache.


class Affine:
    """`inputs @ weights.T + bias`."""

    def __init__(self, weights: Floats, bias: Floats | None = None) -> None:
        self.width = len(weights)
        self._panels = in_panels(weights, np.zeros(self.width, np.float32) if bias is None else bias)
        self._outputs = aligned(0, len(self._panels) * _TILE_COLUMNS)

    def __call__(self, inputs: Floats) -> Floats:
        return self.padded(inputs)[:, : self.width].copy()

    def padded(self, inputs: Floats) -> Floats:
        """With spare columns of zeros, up to a whole tile. The next call overwrites it.

        The inputs may have spare columns too.
        """
        if len(inputs) > len(self._outputs):
            self._outputs = aligned(2 * len(inputs), self._outputs.shape[1])
        outputs = self._outputs[: len(inputs)]
        multiply(inputs.reshape(-1), np.arange(0, inputs.size, inputs.shape[1]), self._panels, outputs)
        return outputs


def in_panels(weights: Floats, bias: Floats) -> Floats:
    """As `multiply` reads them: a panel for every few outputs, with the bias as its last row. Layers may be stacked."""
    *layers, width, depth = weights.shape
    columns = np.zeros((*layers, -(-width // _TILE_COLUMNS) * _TILE_COLUMNS, depth + 1), np.float32)
    columns[..., :width, :depth] = weights
    columns[..., :width, depth] = bias
    return aligned_copy(columns.reshape(*layers, -1, _TILE_COLUMNS, depth + 1).swapaxes(-1, -2))


@intrinsic  # type: ignore[untyped-decorator]
def _tile(_context: Any, inputs: Any, starts: Any, panel: Any, outputs: Any, row: Any, column: Any) -> Any:
    """One tile of the outputs. Rows past the last repeat it, so that edges need no code of their own."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, starts, panel, outputs = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args[:4], arguments[:4], strict=True)
        )
        first_row, column = arguments[4:]
        index = first_row.type

        def vectors_at(array: Any, offset: Any) -> list[Any]:
            first = builder.bitcast(builder.gep(array.data, [offset]), VECTOR.as_pointer())
            return [builder.gep(first, [index(place)]) for place in range(_TILE_VECTORS)]

        def weights_at(step: Any) -> list[Any]:
            return [builder.load(at, align=4) for at in vectors_at(panel, builder.mul(step, index(_TILE_COLUMNS)))]

        last_row = builder.sub(starts.nitems, index(1))
        rows = [builder.add(first_row, index(offset)) for offset in range(_TILE_ROWS)]
        rows = [builder.select(builder.icmp_signed("<", row, last_row), row, last_row) for row in rows]
        sources = [builder.gep(inputs.data, [builder.load(builder.gep(starts.data, [row]))]) for row in rows]
        depth = builder.sub(builder.extract_value(panel.shape, 0), index(1))
        bias = weights_at(depth)
        sums = [[cgutils.alloca_once_value(builder, each) for each in bias] for _ in rows]
        with cgutils.for_range(builder, depth) as loop:
            weights = weights_at(loop.index)
            for source, totals in zip(sources, sums, strict=True):
                value = emit_spread(builder, builder.load(builder.gep(source, [loop.index])))
                for weight, total in zip(weights, totals, strict=True):
                    builder.store(emit_multiply_add(builder, value, weight, builder.load(total)), total)
        width = builder.extract_value(outputs.shape, 1)
        for row, totals in zip(rows, sums, strict=True):
            for total, at in zip(
                totals, vectors_at(outputs, builder.add(builder.mul(row, width), column)), strict=True
            ):
                builder.store(builder.load(total), at, align=4)

    return types.void(inputs, starts, panel, outputs, types.intp, types.intp), generate


@kernel
def multiply(inputs: Floats, starts: Indices, panels: Floats, outputs: Floats) -> None:
    """Row i of the outputs comes from the inputs that begin at starts[i]. Rows of the inputs may overlap."""
    for block in range(0, len(starts), _BLOCK_ROWS):
        for panel in range(len(panels)):
            for row in range(block, min(block + _BLOCK_ROWS, len(starts)), _TILE_ROWS):
                _tile(inputs, starts, panels[panel], outputs, row, panel * _TILE_COLUMNS)
