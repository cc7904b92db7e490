"""The share of the processor's peak that the network's matrix products reach.

    python tools/bench_products.py

The peak is measured, by the products' own multiply-add on a few operands that never leave the first-level cache. The
products have the shapes of en_core_web_sm's layers. Their time includes rounding the inputs and scaling the outputs.
"""

import timeit
from collections.abc import Callable
from time import process_time

import numba
import numpy as np

from relboot.text.network.affine import TILE_COLUMNS, TILE_ROWS, Affine, in_panels, multiply_tile, room_for_rows
from relboot.text.network.lanes import aligned
from relboot.text.network.maxout import PIECES, Convolutions

WIDTH, LAYERS, TOKENS, SENTENCE = 96, 4, 400, 25
PEAK_DEPTH, PEAK_TILES = 256, 1000
SHAPES = {"a window's product": (WIDTH, PIECES * WIDTH), "the parser's features": (64, 1024)}
CHANCE = np.random.default_rng(0)


def numbers(*shape: int) -> np.ndarray:
    return CHANCE.standard_normal(shape, np.float32)


def rate(work: Callable[[], object], multiply_adds: float) -> float:
    """In billions a second, at best."""
    work()
    return multiply_adds * 20 / min(timeit.repeat(work, timer=process_time, number=20, repeat=50)) / 1e9


@numba.njit
def repeat_tile(values, scales, panels, endings, outputs):
    for _ in range(PEAK_TILES):
        multiply_tile(values, scales, panels, endings, outputs, 0, 0, 0)


def peak() -> float:
    """From the difference between two depths, which leaves out what a tile costs at its start and end."""

    def seconds(depth: int) -> float:
        weights = in_panels(numbers(TILE_COLUMNS, depth), numbers(TILE_COLUMNS))
        arguments = *room_for_rows(depth), *weights, aligned(TILE_ROWS, TILE_COLUMNS)
        return 1 / rate(lambda: repeat_tile(*arguments), 1)

    return PEAK_TILES * TILE_ROWS * TILE_COLUMNS * PEAK_DEPTH / 2 / (seconds(PEAK_DEPTH) - seconds(PEAK_DEPTH // 2))


def main() -> None:
    top = peak()
    print(f"{'peak':<24}{top:6.0f} billion multiply-adds a second")
    rates = {}
    for name, (depth, width) in SHAPES.items():
        affine, inputs = Affine(numbers(width, depth)), numbers(TOKENS, depth)
        rates[name] = rate(lambda affine=affine, inputs=inputs: affine.padded(inputs), TOKENS * depth * width)
    shape = LAYERS, PIECES * WIDTH
    encoder = Convolutions(numbers(*shape, 3 * WIDTH), numbers(*shape), *numbers(2, LAYERS, WIDTH))
    arguments = numbers(TOKENS, WIDTH), np.arange(TOKENS), np.arange(0, TOKENS + 1, SENTENCE)
    tiles = TOKENS // SENTENCE * sum(-(-(SENTENCE + 2 * margin) // 4) for margin in range(LAYERS))
    rates["a whole encoder"] = rate(lambda: encoder(*arguments), tiles * 6 * WIDTH * PIECES * WIDTH)
    for name, own in rates.items():
        print(f"{name:<24}{own:6.0f}  {own / top:.0%}")


if __name__ == "__main__":
    main()
