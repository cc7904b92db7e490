"""The matcher agrees with the naive one on generated rules and sentences, and the filters lose none of its matches."""

from collections import defaultdict
from itertools import product
from unittest.mock import patch

import generated
import marked
import naive
import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

from relboot.compiler.front.compilation import compile_text
from relboot.compiler.lower import symbols
from relboot.compiler.lower.lowering import lower
from relboot.runtime.engine import Engine
from relboot.runtime.pipeline import Pipeline
from relboot.text.document.reader import DocumentReader

LEVELS = pytest.mark.parametrize("level", ["pre-NE", "post-NE", "post-SP", "post-DP"])


def draw_case(data, level):
    rules = data.draw(st.lists(generated.rules(level), min_size=1, max_size=6))
    texts = data.draw(st.lists(generated.sentences, min_size=6, max_size=6))
    source = "".join(
        f"r{number} ==> R @{level} {naive.source(pattern)}{'; longest' * longest};;\n"
        for number, (pattern, longest) in enumerate(rules)
    )
    note(source)
    return rules, compile_text(generated.PRELUDE + source).rule_set, texts


def observed(program, batch):
    """By sentence and rule."""
    found = defaultdict(set)
    for number, rule, binding in marked.raw_bindings(program, batch):
        first = batch.bounds.item(number)
        spans = frozenset((name, (start - first, end - first)) for name, (start, end) in binding.items())
        found[number, rule] |= {spans} if spans else set()
    return found


@LEVELS
@settings(max_examples=100)
@given(data=st.data())
def test_the_matcher_means_what_the_naive_one_means(annotator, level, data):
    rules, rule_set, texts = draw_case(data, level)
    batch = marked.annotate(annotator, texts)
    found, undeterminised = (observed(lower(rule_set, budget), batch) for budget in (None, 2))
    assert found == undeterminised
    for (number, text), (rule, (pattern, longest)) in product(enumerate(texts), enumerate(rules)):
        expected = naive.bindings(naive.plain(batch, number), level, pattern, generated.TYPES, longest)
        assert naive.uncovered(found[number, rule]) == naive.uncovered(expected), f"r{rule} in: {text}"


@LEVELS
@settings(max_examples=15)
@given(data=st.data())
def test_a_list_that_is_too_long_to_sort_matches_as_any_other(annotator, level, data):
    _, rule_set, texts = draw_case(data, level)
    batch, expected = marked.annotate(annotator, texts), lower(rule_set)
    with patch.object(symbols, "_LONGEST_SORTED", 0):
        assert observed(lower(rule_set), batch) == observed(expected, batch)


@LEVELS
@settings(max_examples=30)
@given(data=st.data())
def test_the_prefilter_loses_nothing(annotator, level, data):
    _, rule_set, texts = draw_case(data, level)
    engine, sentences = Engine(lower(rule_set)), marked.annotate(annotator, texts).sentences
    assert Pipeline(engine, annotator).results(sentences) == engine.facts(DocumentReader(annotator).read(sentences))
