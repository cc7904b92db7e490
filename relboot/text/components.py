"""Any spaCy pipeline, run by its own components. One sentence at a time, as batching moves the last bits of a score."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

from spacy.language import Language
from spacy.pipeline import Lemmatizer
from spacy.tokens import Doc
from threadpoolctl import ThreadpoolController

from relboot.text.batch import Layer
from relboot.text.model import ENTITY_FACTORIES
from relboot.text.model_input import Form, ModelInput, Span, Syntax

_TAG_ATTRIBUTES = {"token.tag", "token.pos", "token.morph", "token.lemma"}
_STATISTICAL_RECOGNISERS = {"ner", "beam_ner"}


class Stages:
    """The enabled components by their job, as each declares it. Those with another job are never run."""

    def __init__(self, nlp: Language) -> None:
        self.encoders: list[str] = []
        self.taggers: list[str] = []
        self.parsers: list[str] = []
        self.recognisers: list[str] = []
        self.layers = Layer.TOKENS
        for name, component in nlp.pipeline:
            meta = nlp.get_pipe_meta(name)
            assigns = set(meta.assigns)
            if hasattr(component, "listening_components"):
                self.encoders.append(name)
            elif "token.dep" in assigns:
                self.parsers.append(name)
            elif (
                "doc.ents" in assigns or meta.factory in ENTITY_FACTORIES or getattr(component, "annotate_ents", False)
            ):
                self.recognisers.append(name)
                self.layers |= Layer.ENTITIES
            elif assigns & _TAG_ATTRIBUTES:
                self.taggers.append(name)
                self.layers |= Layer.TAGS
            elif meta.factory == "attribute_ruler":
                self.taggers.append(name)
        if self.parsers and Layer.TAGS in self.layers:
            self.layers |= Layer.PARSE


class Components:
    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._stages = Stages(nlp)
        self._threads = ThreadpoolController()

    def entities(self, shown: ModelInput) -> list[Span]:
        names = self._stages.recognisers
        if any(self._nlp.get_pipe_meta(name).factory not in _STATISTICAL_RECOGNISERS for name in names):
            names = self._stages.taggers + names  # A ruler's patterns may test tags and lemmas.
        spans: list[Span] = []
        with self._threads.limit(limits=1, user_api="blas"), forgetting(self._nlp):
            for first, doc in zip(shown.bounds.tolist(), self._run(names, shown), strict=False):
                spans += [(first + entity.start, first + entity.end, entity.label_) for entity in doc.ents]
        return spans

    def syntax(self, shown: ModelInput, *, parse: bool) -> Syntax:
        # The parser comes last, so that no tag or lemma depends on whether it ran.
        names = self._stages.taggers + (self._stages.parsers if parse else [])
        syntax = Syntax([], [], [], [], [])
        with self._threads.limit(limits=1, user_api="blas"), forgetting(self._nlp):
            for doc in self._run(names, shown):
                syntax.lemmas.extend(token.lemma_ or token.text for token in doc)
                syntax.pos.extend(token.pos_ for token in doc)
                syntax.tags.extend(token.tag_ for token in doc)
                if parse:
                    syntax.heads.extend(token.head.i - token.i for token in doc)
                    syntax.deps.extend(token.dep_ for token in doc)
        return syntax

    def _run(self, names: list[str], shown: ModelInput) -> Iterator[Doc]:
        components = [self._nlp.get_pipe(name) for name in [*self._encoders_of(names), *names]]
        for forms in shown.sentences():
            doc = pinned_doc(self._nlp, forms)
            for component in components:
                doc = component(doc)
            yield doc

    def _encoders_of(self, names: Iterable[str]) -> list[str]:
        return [
            encoder
            for encoder in self._stages.encoders
            if not set(names).isdisjoint(self._nlp.get_pipe(encoder).listening_components)  # type: ignore[attr-defined]
        ]


def pinned_doc(nlp: Language, forms: Sequence[Form]) -> Doc:
    """One sentence, which the parser may not split."""
    words, norms, spaces = zip(*forms, strict=True)
    doc = Doc(nlp.vocab, list(words), list(spaces), sent_starts=[place == 0 for place in range(len(words))])
    for index, norm in enumerate(norms):
        if norm:
            doc[index].norm_ = norm
    return doc


@contextmanager
def forgetting(nlp: Language) -> Iterator[None]:
    """The words met inside leave no trace in the pipeline."""
    # Leaving a nested zone would free the words of the caller's own documents.
    with nullcontext() if nlp.vocab.in_memory_zone else nlp.memory_zone():  # type: ignore[attr-defined]
        yield
    for _, component in nlp.pipeline:
        if isinstance(component, Lemmatizer):
            component.cache.clear()
