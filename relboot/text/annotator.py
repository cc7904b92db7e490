"""Sentences to annotated batches, one layer at a time.

A sentence's result never depends on the rest of its batch, nor on which layers are asked for or in which order.
"""

import threading
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from relboot.english.spelling import entity_type
from relboot.support.collector import collector_paused
from relboot.text import model as models
from relboot.text.batch import Batch, Layer
from relboot.text.draft import Draft, Part
from relboot.text.model import DEFAULT_MODEL, ModelError
from relboot.text.model_input import ModelInput, Presenter, Syntax
from relboot.text.passage import Entity, ParsedToken, Sentence
from relboot.text.predictors import Parser, Recogniser
from relboot.text.recognition import write_entities
from relboot.text.segment.tokenizer import Tokenizer, printable
from relboot.text.segment.tokens import tokenize

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from relboot.text.network.predictor import Predictors

_NEEDS = {
    Layer.ENTITIES: "entities, but has no entity recogniser or ruler",
    Layer.TAGS: "tags and lemmas, but has no tagger or lemmatiser",
    Layer.PARSE: "a parse, but has no parser",
}
_INFLECTED = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})
_Parsed = dict[int, tuple[ParsedToken, ...]]  # by sentence
_Present = Callable[..., tuple[Part, ModelInput]]  # from the indices of sentences


class Annotator:
    """The model is loaded when it is first needed, so input that is annotated already never loads it.

    A `recogniser` or a `parser` takes the place of the model's own.
    """

    def __init__(
        self,
        model: "str | Path | Language" = DEFAULT_MODEL,
        *,
        recogniser: Recogniser | None = None,
        parser: Parser | None = None,
    ) -> None:
        self._model, self._other_recogniser, self._other_parser = model, recogniser, parser
        self._busy = threading.Lock()  # Caches and scratch space serve one thread at a time.

    def __reduce__(self) -> tuple[Callable[..., "Annotator"], tuple[object]]:
        """A worker process loads the model for itself."""
        return partial(Annotator, recogniser=self._other_recogniser, parser=self._other_parser), (self._model,)

    @cached_property
    def nlp(self) -> "Language":
        return models.load_pipeline(self._model) if isinstance(self._model, str | Path) else self._model

    @cached_property
    def identity(self) -> str:
        """The model's name and version. It is not loaded for this."""
        if isinstance(self._model, str | Path):
            return models.identity(models.read_meta(models.find_model(self._model)))
        return models.identity(self._model.meta)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the model's content, which tells fine-tuned copies apart. It is not loaded for this."""
        if isinstance(self._model, str | Path):
            return models.saved_fingerprint(models.find_model(self._model))
        return models.fingerprint(self._model)

    @cached_property
    def entity_types(self) -> frozenset[str]:
        """Our names for the types that the model finds. It is not loaded for this."""
        if not self._other_recogniser and isinstance(self._model, str | Path):
            return models.saved_entity_types(models.find_model(self._model))
        return frozenset(map(entity_type, self.recogniser.labels if self.recogniser else ()))

    @property
    def recogniser(self) -> Recogniser | None:
        return self._other_recogniser or self._predictors.recogniser

    @property
    def parser(self) -> Parser:
        return self._other_parser or self._predictors.parser

    @property
    def layers(self) -> Layer:
        """What the model can add."""
        return self.parser.layers | Layer.ENTITIES if self.recogniser else self.parser.layers

    def surface_forms(self, lemma: str) -> set[str] | None:
        """Every folded word that the model could give this folded lemma; None if they cannot be listed."""
        return self.parser.surface_forms(lemma)

    def has_made(self, doc: "Doc") -> bool:
        """Whether the Doc comes from this very pipeline, which could then annotate its text again."""
        return not isinstance(self._model, str | Path) and doc.vocab is self._model.vocab and doc.has_annotation("TAG")

    def given_entities(self, doc: "Doc") -> set[Entity]:
        """Those of a Doc's entities that a person or a ruler set, as far as can be told."""
        from relboot.text.given_entities import given_entities

        with self._busy:
            return given_entities(doc, lambda: self._predictors, is_loaded=not isinstance(self._model, str | Path))

    def annotate(self, sentences: Sequence[Sentence], layers: Layer = Layer.ALL) -> Batch:
        return self.add(self.tokenize(sentences), layers)

    def tokenize(self, sentences: Sequence[Sentence]) -> Batch:
        with self._busy:
            return tokenize(sentences, lambda: self._tokenizer)

    def add(self, batch: Batch, layers: Layer) -> Batch:
        """A batch that has these layers too. Ask for tags and parse together if both are needed: they share work."""
        wanted = layers | Layer.TAGS if Layer.PARSE in layers else layers
        missing = wanted & ~batch.layers
        if not missing:
            return batch
        draft, sentences = Draft(batch), list(batch.sentences)

        @cache  # The recogniser and the parser are mostly asked about the same sentences.
        def present(*asked: int) -> tuple[Part, ModelInput]:
            part = draft.without_asides(asked)
            return part, self.present(batch, part)

        with self._busy:
            if Layer.ENTITIES in missing:
                self._add_entities(batch, draft, sentences, present)
            if syntactic := missing & ~Layer.ENTITIES:
                self._add_model_syntax(draft, sentences, present, syntactic)
                self._add_given_syntax(batch, draft, sentences, syntactic)
        return draft.finish(missing)

    def present(self, batch: Batch, part: Part) -> ModelInput:
        """What the model is shown of this part of the batch."""
        return self._presenter.present(batch, part.tokens, part.bounds)

    def _add_entities(self, batch: Batch, draft: Draft, sentences: Sequence[Sentence], present: _Present) -> None:
        for index, sentence in enumerate(sentences):
            if sentence.entities:
                draft.write_given_entities(index, sentence.entities)
        if asked := [index for index, sentence in enumerate(sentences) if sentence.entities is None]:
            if not (recogniser := self.recogniser):
                raise self._lacking(Layer.ENTITIES)
            write_entities(draft, batch, *present(*asked), recogniser)

    def _add_model_syntax(self, draft: Draft, sentences: Sequence[Sentence], present: _Present, layers: Layer) -> None:
        if not (asked := [index for index, sentence in enumerate(sentences) if not sentence.tokens]):
            return
        for layer in layers & ~self.parser.layers:
            raise self._lacking(layer)
        part, shown = present(*asked)
        syntax = self.parser.syntax(shown, parse=Layer.PARSE in layers)
        if Layer.TAGS in layers:
            draft.write_tags(part, syntax)
        if Layer.PARSE in layers:
            draft.write_parse(part, syntax, universal=self.parser.is_universal)

    def _add_given_syntax(self, batch: Batch, draft: Draft, sentences: Sequence[Sentence], layers: Layer) -> None:
        parsed = {index: sentence.tokens for index, sentence in enumerate(sentences) if sentence.tokens}
        if not parsed:
            return
        parsed |= self._completed(batch, draft, {i: own for i, own in parsed.items() if _has_gaps(sentences[i])})
        syntax, features = Syntax([], [], [], [], []), []
        for index, tokens in parsed.items():
            for place, token in enumerate(tokens):
                syntax.lemmas.append(printable(token.lemma or sentences[index].text[token.start : token.end]) or "_")
                syntax.pos.append(token.pos)
                syntax.tags.append(token.tag)
                syntax.heads.append(token.head - place)
                syntax.deps.append(token.dep)
                features.append(token.features)
        part = draft.whole(parsed)
        if Layer.TAGS in layers:
            draft.write_tags(part, syntax)
        if Layer.PARSE in layers:
            draft.write_parse(part, syntax, universal=True, features=features)

    def _completed(self, batch: Batch, draft: Draft, parsed: _Parsed) -> _Parsed:
        """With the model's lemmas and tags where the input has none."""
        if not parsed or Layer.TAGS not in self.parser.layers:
            return {}
        part = draft.whole(parsed)
        words = map(batch.words.__getitem__, batch.tokens.word[part.tokens].tolist())
        guesses = zip(words, *self.parser.syntax(self.present(batch, part), parse=False)[:3], strict=True)
        return {index: tuple(self._complete(token, *next(guesses)) for token in own) for index, own in parsed.items()}

    def _complete(self, token: ParsedToken, word: str, lemma: str, pos: str, tag: str) -> ParsedToken:
        if not token.lemma and token.pos in _INFLECTED and token.pos != pos.replace("AUX", "VERB"):
            lemma = self.parser.lemma(word, token.pos) or lemma  # The input knows better than the tagger.
        token = token._replace(lemma=token.lemma or lemma)
        return token if token.pos or token.tag else token._replace(pos=pos, tag=tag)

    def _lacking(self, layer: Layer) -> ModelError:
        return ModelError(f"the pipeline {self.identity} is asked for {_NEEDS[layer]}; choose another with --model")

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self.nlp)

    @cached_property
    def _presenter(self) -> Presenter:
        return Presenter(self.nlp)

    @cached_property
    def _predictors(self) -> "Predictors":
        with collector_paused():
            from relboot.text.network.predictor import Predictors

        return Predictors(self.nlp)


def _has_gaps(sentence: Sentence) -> bool:
    """Whether a word lacks its lemma or its tags. A mark is its own lemma."""
    bare = (token for token in sentence.tokens or () if not token.lemma or not (token.pos or token.tag))
    return any(letter.isalpha() for token in bare for letter in sentence.text[token.start : token.end])
