"""The fast recogniser and parser, and the choice between them and a pipeline's own components."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, IDX, IS_SPACE, LENGTH, NORM, ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.tokens import Doc
from spacy.tokens import Span as DocSpan

from relboot.support.numbering import Numbering
from relboot.text.components import ComponentParser, ComponentRecogniser, PipelineParser
from relboot.text.lemmatiser import Lemmatiser, follows_suffix_rules
from relboot.text.losses import foreseen_losses, report
from relboot.text.model_input import Form, ModelInput, Span, Syntax
from relboot.text.network import morphology, transitions
from relboot.text.network.affine import Affine
from relboot.text.network.encoder import Encoder, layers_named, parameter
from relboot.text.network.features import FEATURES, Features
from relboot.text.network.lanes import Indices
from relboot.text.network.maxout import PIECES
from relboot.text.passage import Entity
from relboot.text.predictors import Parser, Recognised, Recogniser, Written
from relboot.text.stages import Facet, Stage, Stages

_LISTENER = {"@architectures": "spacy.Tok2VecListener.v1"}
_TOK2VEC = {
    "@architectures": "spacy.Tok2Vec.v2",
    "embed": {"@architectures": "spacy.MultiHashEmbed.v2"},
    "encode": {"@architectures": "spacy.MaxoutWindowEncoder.v2", "window_size": 1, "maxout_pieces": PIECES},
}
_TRANSITIONS = {
    "@architectures": "spacy.TransitionBasedParser.v2",
    "extra_state_tokens": False,
    "maxout_pieces": transitions.PIECES,
    "use_upper": True,
}
_SETTINGS: dict[str, dict[str, Any]] = {
    "tok2vec": {"model": _TOK2VEC},
    "tagger": {"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": _LISTENER}},
    "parser": {"learn_tokens": False, "model": {**_TRANSITIONS, "state_type": "parser", "tok2vec": _LISTENER}},
    "ner": {"model": {**_TRANSITIONS, "state_type": "ner"}},
}
_REMEMBERED_FORMS = 1 << 15
_SYNTAX = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"]


class Predictors:
    """A pipeline's recogniser and parser. Each is the fast one if its components are built as en_core_web_sm's are.

    Their sizes, labels and weights may be any, and they may read word vectors, as those of `md` and `lg` do.
    """

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self.vocab, self.stages = nlp.vocab, Stages(nlp)
        self._features = Features(nlp.vocab)
        for message in foreseen_losses(nlp, self.stages):
            report(nlp, message)

    @cached_property
    def recogniser(self) -> Recogniser | None:
        needed = self.stages.needed_for(Facet.ENTITIES)
        if (
            needed
            and needed[-1].name in self.fast_recognisers
            and all(needed[-1].name in s.listeners for s in needed[:-1])
        ):
            return self.fast_recognisers[needed[-1].name]
        return self.component_recogniser if needed else None

    @cached_property
    def parser(self) -> Parser:
        needed = self.stages.needed_for(Facet.TAGS | Facet.PARSE)
        if [stage.factory for stage in needed] == _SYNTAX and all(map(self._is_standard, needed)):
            return NetworkParser(self._nlp, self.stages, needed, self._features)
        return ComponentParser(self._nlp, self.stages, self.fast_recognisers)

    @cached_property
    def component_recogniser(self) -> ComponentRecogniser:
        return ComponentRecogniser(self._nlp, self.stages, self.fast_recognisers)

    @cached_property
    def fast_recognisers(self) -> dict[str, "NetworkRecogniser"]:
        stages = [stage for stage in self.stages.all if stage.factory == "ner" and self._is_standard(stage)]
        return {
            stage.name: NetworkRecogniser(stage.component, Encoder(owner.component.model, self._features))
            for stage in stages
            if (owner := self._owner_of_encoder(stage))
        }

    def guesses(self, doc: Doc) -> set[Entity]:
        """What the statistical components alone find in a Doc's tokens and sentences. It must have a token."""
        names = [stage.name for stage in self.stages.all if stage.guesses_entities]
        if len(names) > 1 or names[0] not in self.fast_recognisers:
            return self.component_recogniser.guesses(doc)
        starts, lengths = doc.to_array([IDX, LENGTH]).T.tolist()
        spans = self.fast_recognisers[names[0]].spans_in(doc)
        return {Entity(starts[start], starts[end - 1] + lengths[end - 1], label) for start, end, label in spans}

    def _owner_of_encoder(self, stage: Stage) -> Stage | None:
        """The stage itself, or the one that it listens to. None unless that encoder is a standard one."""
        if _includes(self._nlp.get_pipe_config(stage.name), {"model": {"tok2vec": _TOK2VEC}}):
            return stage
        shared = (each for each in self.stages.all if each.factory == "tok2vec" and stage.name in each.listeners)
        return next(filter(self._is_standard, shared), None)

    def _is_standard(self, stage: Stage) -> bool:
        if stage.factory == "attribute_ruler":
            return morphology.is_supported(stage.component)
        if stage.factory == "lemmatizer":
            return follows_suffix_rules(stage.component)
        if not _includes(self._nlp.get_pipe_config(stage.name), _SETTINGS[stage.factory]):
            return False
        features = [layer.attrs["columns"] for layer in layers_named(stage.component.model, "extract_features")]
        has_vectors = bool(layers_named(stage.component.model, "static_vectors"))
        return all(map(FEATURES.issuperset, features)) and (self._features.knows_vectors or not has_vectors)


def _includes(config: Any, settings: Any) -> bool:
    if not isinstance(settings, dict):
        return bool(config == settings)
    return isinstance(config, Mapping) and all(_includes(config.get(key), value) for key, value in settings.items())


class NetworkRecogniser:
    def __init__(self, component: Any, encoder: Encoder) -> None:
        self._component, self._encoder = component, encoder
        self._moves = transitions.EntityMoves(component)
        self._forms: dict[tuple[int, ...], Form] = {}  # by spaCy's hashes
        self.labels = component.labels

    def entities(self, shown: ModelInput, written: Iterable[Written] = ()) -> Recognised:
        return Recognised(self._spans(shown, np.zeros(len(shown.form), np.intp)))

    def __call__(self, doc: Doc) -> Doc:
        """In the component's place. That alone knows how to work around entities that are set already."""
        if not len(doc) or np.isin(doc.to_array(ENT_IOB), (1, 3)).any():  # inside, or first in, an entity
            return self._component(doc)  # type: ignore[no-any-return]
        doc.set_ents([DocSpan(doc, *span) for span in self.spans_in(doc)])
        return doc

    def spans_in(self, doc: Doc) -> list[Span]:
        """As if it had no entities yet. It must have a token."""
        is_space, is_first = doc.to_array([IS_SPACE, SENT_START]).T
        limits = np.where(is_space, transitions.NO_START, 0)
        limits[:-1] |= np.where(is_first[1:] == 1, transitions.NO_CONTINUATION, 0)
        numbers = Numbering[tuple[int, ...]]()
        rows, strings = zip(*doc.to_array([ORTH, NORM, SPACY]).T.tolist(), strict=True), doc.vocab.strings
        form = numbers.numbers(rows).astype(np.intp)
        if len(self._forms) > _REMEMBERED_FORMS:
            self._forms.clear()
        for word, norm, space in filterfalse(self._forms.__contains__, numbers):
            self._forms[word, norm, space] = strings[word], strings[norm], bool(space)
        forms = list(map(self._forms.__getitem__, numbers))
        shown = ModelInput(forms, form, np.array([0, len(doc)], np.intp))
        return self._spans(shown, limits)

    def _spans(self, shown: ModelInput, limits: Indices) -> list[Span]:
        spans: list[Span] = []
        offset = 0
        for vectors, bounds in self._encoder.encode(shown):
            spans += self._moves.recognise(vectors, bounds, offset, limits[offset:])
            offset += len(vectors)
        return spans


class NetworkParser(PipelineParser):
    def __init__(self, nlp: Language, stages: Stages, own: Sequence[Stage], features: Features) -> None:
        super().__init__(nlp, stages)
        tok2vec, tagger, parser, ruler, lemmatizer = (stage.component for stage in own)
        (softmax,) = layers_named(tagger.model, "softmax")
        self._encoder = Encoder(tok2vec.model, features)
        self._tagger = Affine(parameter(softmax, "W"), parameter(softmax, "b"))
        self._tags = np.array(tagger.labels, object)
        self._moves = transitions.TreeMoves(parser)
        self._lemmatiser = Lemmatiser(lemmatizer)
        self._morphology = morphology.Morphology(ruler, self._lemmatiser)

    def syntax(self, shown: ModelInput, *, parse: bool) -> Syntax:
        """It parses even when it is not asked to: the attribute ruler reads the parser's labels."""
        tags: list[str] = []
        heads: list[int] = []
        deps: list[str] = []
        for vectors, bounds in self._encoder.encode(shown):
            tags += self._tags[self._tagger(vectors).argmax(axis=1)].tolist()
            own_heads, own_deps = self._moves.parse(vectors, bounds)
            heads += own_heads
            deps += own_deps
        lemmas, pos, tags = self._morphology.of(shown, tags, deps)
        return Syntax(lemmas, pos, tags, heads, deps) if parse else Syntax(lemmas, pos, tags, [], [])
