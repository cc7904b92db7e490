"""The spaCy `Doc`s that a user brings, as one batch."""

from collections.abc import Sequence
from itertools import accumulate, chain, groupby

import numpy as np

from relboot.english.typography import plain_text
from relboot.text.batch import GIVEN, Batch, Layer
from relboot.text.doc_content import DocContent
from relboot.text.draft import Draft, token_batch
from relboot.text.model_input import Syntax
from relboot.text.passage import Passage, Sentence
from relboot.text.segment.headlines import is_headline
from relboot.text.segment.marks import has_attached_mark
from relboot.text.segment.sentences import split


def kind_of(doc: DocContent) -> tuple[Layer, bool]:
    """Docs of one kind can share a batch."""
    return doc.layers, doc.features is None


def from_docs(docs: Sequence[DocContent]) -> Batch:
    """Their tokens, sentences, tags and parse as they stand, and their guessed entities after clean-up.

    The batch's `layers` say what they had; `Annotator.add` supplies the others.
    """
    batch = token_batch([each for doc in docs for each in doc.sentences], [each for doc in docs for each in doc.words])
    batch.tokens.start[:] = np.concatenate([doc.starts for doc in docs])
    batch.tokens.end[:] = np.concatenate([doc.ends for doc in docs])
    draft, layers = Draft(batch), docs[0].layers
    if Layer.ENTITIES in layers:
        _write_entities(draft, batch, docs)
    if Layer.TAGS in layers:
        columns = zip(*(doc.syntax for doc in docs), strict=True)
        part, syntax = draft.whole(range(len(batch))), Syntax._make([*chain(*column)] for column in columns)
        draft.write_tags(part, syntax)
        if Layer.PARSE in layers:
            features = [each for doc in docs for each in doc.features or ()] or None
            draft.write_parse(part, syntax, universal=features is not None, features=features)
    return draft.finish(layers)


def _write_entities(draft: Draft, batch: Batch, docs: Sequence[DocContent]) -> None:
    edges: list[int] = []
    for first, doc in zip(accumulate((len(doc.sentences) for doc in docs), initial=0), docs, strict=False):
        for sentence, entities in doc.given.items():
            draft.write_given_entities(first + sentence, entities)
        offset = batch.bounds.item(first)
        edges += (offset + edge for span in doc.guessed for edge in span[:2])
    part, labels = draft.without_asides(range(len(batch))), (label for doc in docs for _, _, label in doc.guessed)
    spans = zip(np.searchsorted(part.tokens, edges).reshape(-1, 2).tolist(), labels, strict=True)
    draft.write_found_entities(part, [(start, end, label) for (start, end), label in spans if start < end])


def without_misread(batch: Batch, docs: Sequence[DocContent]) -> tuple[Batch, list[Sentence]]:
    """Takes out the sentences whose typography spaCy cannot read, and gives them as raw text.

    That is done for the Docs that are ours. A sentence with an entity of the user's stays, as that could not be made
    again.
    """
    texts = {doc.name: doc.text for doc in docs if doc.is_ours}

    def misread_in(number: int) -> str | None:
        doc = batch.sentences[number].doc
        return doc if doc in texts and _is_misread(batch, number) else None

    kept: list[int] = []
    raw: list[Sentence] = []
    for doc, group in groupby(range(len(batch)), misread_in):
        numbers = list(group)
        first, last = batch.sentences[numbers[0]], batch.sentences[numbers[-1]]
        if doc is None:
            kept += numbers
        else:
            text = texts[doc][first.start : last.start + len(last.text)]
            raw += split(Passage(doc, text, first.start, date=first.date))
    return (batch.select(kept) if raw else batch), raw


def _is_misread(batch: Batch, number: int) -> bool:
    own, text = slice(*batch.bounds[number : number + 2]), batch.sentences[number].text
    words = list(map(batch.words.strings.__getitem__, batch.tokens.word[own].tolist()))
    is_odd = plain_text(text) != text or has_attached_mark(text) or is_headline(words)
    return is_odd and not (batch.tokens.flags[own] & GIVEN).any()
