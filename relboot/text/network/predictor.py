"""The fast path, and the test of whether a pipeline can take it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from spacy.language import Language

from relboot.text.components import Stages
from relboot.text.lemma_forms import follows_suffix_rules
from relboot.text.model_input import ModelInput, Span, Syntax
from relboot.text.network import encoder, transitions
from relboot.text.network.affine import Affine
from relboot.text.network.encoder import Encoder, layers_named, parameter
from relboot.text.network.morphology import Morphology

_LISTENER = {"@architectures": "spacy.Tok2VecListener.v1"}
_TOK2VEC = {
    "@architectures": "spacy.Tok2Vec.v2",
    "embed": {"@architectures": "spacy.MultiHashEmbed.v2", "include_static_vectors": False},
    "encode": {"@architectures": "spacy.MaxoutWindowEncoder.v2", "window_size": 1, "maxout_pieces": encoder.PIECES},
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
    "attribute_ruler": {},
    "lemmatizer": {},
    "parser": {"learn_tokens": False, "model": {**_TRANSITIONS, "state_type": "parser", "tok2vec": _LISTENER}},
    "ner": {"model": {**_TRANSITIONS, "state_type": "ner", "tok2vec": _TOK2VEC}},
}


def is_supported(nlp: Language) -> bool:
    """Whether the pipeline is built as en_core_web_sm is. Its sizes, labels and weights may be any."""
    stages = Stages(nlp)
    names = stages.encoders + stages.taggers + stages.parsers + stages.recognisers
    if [nlp.get_pipe_meta(name).factory for name in names] != list(_SETTINGS):
        return False
    return all(_is_standard(nlp, name) for name in names)


def _is_standard(nlp: Language, name: str) -> bool:
    factory = nlp.get_pipe_meta(name).factory
    component: Any = nlp.get_pipe(name)
    if not _includes(nlp.get_pipe_config(name), _SETTINGS[factory]):
        return False
    if factory == "attribute_ruler":
        return all(map(_keeps_tag, component.patterns))
    if factory == "lemmatizer":
        return follows_suffix_rules(component)
    features = [layer.attrs["columns"] for layer in layers_named(component.model, "extract_features")]
    return all(map(encoder.FEATURES.issuperset, features)) and not component.model.attrs.get("unseen_classes")


def _keeps_tag(rule: Mapping[str, Any]) -> bool:
    """The network's tag is the tagger's. A rule for white space is harmless: that is never a token."""
    tag = rule["attrs"].get("TAG")
    tokens = [pattern[rule["index"]] for pattern in rule["patterns"]]
    return tag is None or all(token.get("TAG") == tag or token.get("IS_SPACE") is True for token in tokens)


def _includes(config: Any, settings: Any) -> bool:
    if not isinstance(settings, dict):
        return bool(config == settings)
    return isinstance(config, Mapping) and all(_includes(config.get(key), value) for key, value in settings.items())


class Network:
    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._stages = stages = Stages(nlp)
        tagger, ruler, lemmatizer = (self._component([name]) for name in stages.taggers)
        (softmax,) = layers_named(tagger.model, "softmax")
        self._tagger = Affine(parameter(softmax, "W"), parameter(softmax, "b"))
        self._tags: tuple[str, ...] = tagger.labels
        self._morphology = Morphology(nlp, ruler, lemmatizer)
        self._parser = transitions.Parser(self._component(stages.parsers))
        self._recogniser = transitions.Recogniser(self._component(stages.recognisers))

    def entities(self, shown: ModelInput) -> list[Span]:
        spans: list[Span] = []
        offset = 0
        for vectors, bounds in self._entity_encoder.encode(shown):
            spans += self._recogniser.recognise(vectors, bounds, offset)
            offset += len(vectors)
        return spans

    def syntax(self, shown: ModelInput, *, parse: bool) -> Syntax:
        tags = []
        heads: list[int] = []
        deps: list[str] = []
        for vectors, bounds in self._syntax_encoder.encode(shown):
            tags.append(self._tagger(vectors).argmax(axis=1))
            if parse:
                own_heads, own_deps = self._parser.parse(vectors, bounds)
                heads += own_heads
                deps += own_deps
        count = len(self._tags)
        keys, pair = np.unique(shown.form * count + np.concatenate(tags), return_inverse=True)
        pairs = [(shown.forms[key // count][0], self._tags[key % count]) for key in keys.tolist()]
        lemmas, pos = np.array(self._morphology.of(pairs), object)[pair].T.tolist()
        return Syntax(lemmas, pos, np.array(self._tags, object)[keys % count][pair].tolist(), heads, deps)

    @cached_property
    def _syntax_encoder(self) -> Encoder:
        return Encoder(self._component(self._stages.encoders).model, self._nlp.vocab)

    @cached_property
    def _entity_encoder(self) -> Encoder:
        return Encoder(self._component(self._stages.recognisers).model, self._nlp.vocab)

    def _component(self, names: list[str]) -> Any:
        return self._nlp.get_pipe(names[0])
