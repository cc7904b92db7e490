"""Part of speech and lemma as a function of word and tag, asked of the pipeline's components once for each pair."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc

from relboot.text.components import forgetting

_REMEMBERED_PAIRS = 150_000
# An attribute ruler may look at the parse, which is not there. For these tags the label is nearly always the same.
_USUAL_DEPS = {"MD": "aux", "WDT": "nsubj"}


class Morphology:
    def __init__(self, nlp: Language, components: Sequence[str]) -> None:
        self._nlp = nlp
        self._components = [nlp.get_pipe(name) for name in components]
        self._known: dict[tuple[str, str], tuple[str, str]] = {}

    def of(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        """For each word and tag, the lemma and the part of speech."""
        if len(self._known) > _REMEMBERED_PAIRS:
            self._known.clear()
        if new := list(dict.fromkeys(pair for pair in pairs if pair not in self._known)):
            with forgetting(self._nlp):
                self._known.update(zip(new, self._ask(new), strict=True))
        return [self._known[pair] for pair in pairs]

    def _ask(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        doc = Doc(self._nlp.vocab, [_with_plain_apostrophe(word) for word, _ in pairs])
        for token, (_, tag) in zip(doc, pairs, strict=True):
            token.tag_ = tag
            if tag in _USUAL_DEPS:
                token.dep_ = _USUAL_DEPS[tag]
        for component in self._components:
            if isinstance(component, AttributeRuler):
                # Neighbours here are strangers, so patterns of several tokens do not apply.
                component.set_annotations(doc, [match for match in component.match(doc) if match[3] - match[2] == 1])
            else:
                doc = component(doc)
        return [(token.lemma_ or token.text, token.pos_) for token in doc]


def _with_plain_apostrophe(word: str) -> str:
    """The patterns for "'s" and "'ve" know only that spelling."""
    return "'" + word[1:] if word[0] == "’" and len(word) > 1 else word
