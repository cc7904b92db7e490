"""Which entities of a `Doc` a person or a ruler set. A Doc does not record that, so it is inferred."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from spacy.tokens import Doc

from relboot.text.components import ruler_matches
from relboot.text.passage import Entity
from relboot.text.stages import Facet

if TYPE_CHECKING:
    from relboot.text.network.predictor import Predictors


def given_entities(doc: Doc, predictors: Callable[[], "Predictors"], *, is_loaded: bool) -> set[Entity]:
    """All but those that the model guesses too. `predictors` loads the model, if it is not loaded."""
    ids = {Entity(span.start_char, span.end_char, span.label_): span.id for span in doc.ents}
    entities = set(ids)
    is_tagged = doc.has_annotation("TAG") or doc.has_annotation("POS")
    if not entities or not (is_tagged or is_loaded):
        return entities
    model = predictors()
    writers = model.stages.writing(Facet.ENTITIES)
    guessers = [stage for stage in writers if stage.guesses_entities]
    if not guessers or (not is_tagged and any(stage.factory == "tagger" for stage in model.stages.all)):
        return entities  # No model has read this Doc.

    is_quick = all(stage.name in model.fast_recognisers for stage in guessers)
    if is_quick or any(stage.is_custom for stage in writers):
        guessed = model.guesses(doc)
    else:
        labels = {label for stage in guessers for label in stage.component.labels}
        guessed = {entity for entity in entities if entity.label in labels}
    if doc.vocab is model.vocab:
        guessed.difference_update(*(ruler_matches(stage, doc) for stage in writers))
    return {entity for entity in entities if ids[entity] or entity not in guessed}
