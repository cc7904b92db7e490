"""Mends the model's entities."""

from collections.abc import Sequence

from relboot.spelling import entity_type


def clean_entities(words: Sequence[str], spans: Sequence[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    return [(start, end, entity_type(label)) for start, end, label in spans]
