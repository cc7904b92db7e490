import os
import subprocess
import sys

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from relboot.text.annotator import Annotator
from relboot.text.model import load_pipeline
from relboot.text.network.affine import Affine
from relboot.text.network.encoder import layers_named
from relboot.text.passage import Sentence


@given(st.integers(1, 120), st.integers(1, 60), st.integers(1, 70), st.sampled_from([1e-6, 1, 1e6]))
@settings(max_examples=25)
def test_a_row_of_a_product_is_the_same_to_the_bit_wherever_it_stands(rows, width, depth, size):
    random = np.random.default_rng(0)
    inputs, weights, bias = (
        random.standard_normal(shape, np.float32) for shape in [(rows, depth), (width, depth), width]
    )
    inputs, bias = inputs * np.float32(size), bias * np.float32(size)
    affine = Affine(weights, bias)
    product = affine(inputs)
    lengths = np.outer(np.linalg.norm(inputs, axis=1), np.linalg.norm(weights, axis=1))
    assert (np.abs(product - (inputs @ weights.T + bias)) <= 1e-4 * lengths + 1e-6 * size).all()
    assert np.array_equal(product, np.vstack([affine(row[None]) for row in inputs]))


def test_the_largest_sums_do_not_overflow():
    for depth in 1, 2, 4, 96, 5000:
        rows = np.array([[1], [-1], [0]], np.float32).repeat(depth, axis=1)
        np.testing.assert_allclose(Affine(rows)(rows), rows @ rows.T, rtol=2e-3)


PRODUCT = """
import sys
import numpy as np
from relboot.text.network.affine import Affine
inputs, weights = np.random.default_rng(0).standard_normal((2, 50, 96), np.float32)
sys.stdout.buffer.write(Affine(weights, weights[:, 0])(inputs).tobytes())
"""


def test_the_portable_products_are_those_of_this_processor_to_the_bit():
    def product(**processor):
        command = [sys.executable, "-c", PRODUCT]
        return subprocess.run(command, env=os.environ | processor, capture_output=True, check=True).stdout

    own = product()
    assert len(own) == 50 * 50 * 4
    assert product(NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="") == own


def test_a_sentence_is_read_alike_in_the_kept_room_and_in_its_own():
    annotator, short = Annotator(), Sentence("", "Ann Lee has left Acme Corp for good.")
    dot = Sentence("", ".")  # Each has its own padding.
    alone, together = annotator.annotate([short]), annotator.annotate([short, *[dot] * 400]).select([0])
    for column in "tag", "dep", "entity":
        labels = ([batch.labels[code] for code in getattr(batch.tokens, column)] for batch in (alone, together))
        assert next(labels) == next(labels)
    assert alone.tokens.head.tolist() == together.tokens.head.tolist()


def test_weights_that_are_no_numbers_still_give_a_tree():
    nlp = load_pipeline()
    for name in "parser", "ner":
        last = layers_named(nlp.get_pipe(name).model.layers[-1], "linear")[-1]
        last.set_param("W", np.full_like(last.get_param("W"), np.nan))
    batch = Annotator(nlp).annotate([Sentence("", "Ann Lee has left Acme Corp for good.")])
    heads = np.arange(9) + batch.tokens.head
    assert ((heads >= 0) & (heads < 9)).all()
    assert (batch.tokens.head == 0).any()
