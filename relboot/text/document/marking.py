"""Writes what a document's mentions stand for into a batch, where rules can see it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from relboot.support.numbering import Numbering
from relboot.text.batch import ANAPHOR, ASIDE, ENTITY_START, UNSETTLED, Batch, Links, gather
from relboot.text.document.annotated import SUBJECTS
from relboot.text.document.mentions import Form, Resolved
from relboot.text.document.names import RETYPED
from relboot.text.values import VALUE_TYPES


def with_referents(batch: Batch, resolved: Sequence[Resolved]) -> Batch:
    labels, names = Numbering(batch.labels), Numbering([""])
    rows: list[tuple[int, int, int, int, int]] = []  # first token, end, label, flags, name
    for first, of_sentence in zip(batch.bounds.tolist(), resolved, strict=False):
        for mention, referent in of_sentence:
            if referent is None:
                continue
            flags = 0 if mention.form is Form.NAME else ANAPHOR
            flags |= 0 if referent.settled or referent.type not in RETYPED else UNSETTLED
            name = 0 if referent.type in VALUE_TYPES else names[referent.name]
            rows.append((first + mention.start, first + mention.end, labels[referent.type], flags, name))
            if 0 <= mention.lead < mention.start:
                rows.append((first + mention.lead, first + mention.start, 0, ANAPHOR | ASIDE, 0))
    starts, ends, label, flag, name_numbers = np.array(rows, np.int32).reshape(-1, 5).T
    tokens = batch.tokens._replace(
        entity=np.zeros_like(batch.tokens.entity),
        flags=batch.tokens.flags & ~ENTITY_START,
        name=np.zeros_like(batch.tokens.name),
    )
    _, inside = gather(np.stack([starts, ends], axis=1).ravel(), np.arange(0, 2 * len(rows), 2))
    tokens.entity[inside] = np.repeat(label, ends - starts)
    tokens.flags[inside] |= np.repeat(flag, ends - starts)
    tokens.flags[starts[label > 0]] |= ENTITY_START
    tokens.name[starts] = name_numbers
    return replace(
        batch,
        tokens=tokens,
        links=_without_false_speakers(batch.links, resolved),
        labels=labels.listed,
        names=names.listed,
    )


def without_anaphors(batch: Batch) -> Batch:
    """With pronouns and descriptions as plain words again."""
    tokens, is_marked = batch.tokens, batch.tokens.flags & ANAPHOR > 0
    flags = np.where(is_marked, tokens.flags & ~(ANAPHOR | ASIDE | ENTITY_START | UNSETTLED), tokens.flags)
    return replace(batch, tokens=tokens._replace(entity=tokens.entity * ~is_marked, flags=flags))


def _without_false_speakers(links: Links, resolved: Sequence[Resolved]) -> Links:
    """The roles take the pronoun of "Acme said it grew" for the speaker. In "Tom said she left" it is not."""
    kept = np.ones(len(links.head), np.bool_)
    for number, of_sentence in enumerate(resolved):
        for (speaker, named), (pronoun, meant) in pairwise(of_sentence):
            if pronoun.form is not Form.PRONOUN or speaker.form is not Form.NAME or speaker.dep not in SUBJECTS:
                continue
            if not (meant and named and meant.identity == named.identity):
                first, stop = links.bounds[number : number + 2].tolist()
                pairs = list(zip(links.head[first:stop].tolist(), links.dependent[first:stop].tolist(), strict=True))
                shared = {head for head, dependent in pairs if dependent == pronoun.head < head}
                for row, (head, dependent) in enumerate(pairs, first):
                    if dependent == speaker.head and head in shared:
                        kept[row] = False
    bounds = np.append(0, np.cumsum(kept))[links.bounds].astype(np.int32)
    return Links(bounds, links.head[kept], links.role[kept], links.dependent[kept])
