"""The sentences that one section of a document is read with, and what their mentions stand for.

It works on demand, backwards from the mention in question, so most sentences before it need no annotation. Each answer
depends on the text alone, never on what was asked before.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import takewhile
from operator import attrgetter

from msgspec.structs import replace

from relboot.english.typography import plain_text
from relboot.text.document.anaphors import find_anaphors
from relboot.text.document.annotated import Annotated
from relboot.text.document.mentions import Form, Mention, Referent, Resolved
from relboot.text.document.names import find_names
from relboot.text.document.salience import antecedent
from relboot.text.document.short_forms import is_acronym, may_be_short, name_referent
from relboot.text.passage import Sentence

_CAPITALISED = r"[^\W\d_a-z](?<!\w.)[\w'’-]*\.?"  # `re` scans faster for a class than for a word's boundary.
_RUN = re.compile(rf"{_CAPITALISED}(?:,?\s+(?:(?:of|and|for|the|&)\s+){{0,2}}{_CAPITALISED}){{0,9}}")
_WORD = re.compile(r"[^\W_]+")
_SMALL = frozenset({"of", "and", "for", "the"})
# Of the sentences that have a word in a new spelling or company, a name is compared with the first and the last few.
_FIRST, _LAST = 3, 2
_TOPIC_SENTENCES = 3
_MOST_AT_ONCE = 300


class NotAnnotated(Exception):
    """The answer needs these sentences. Annotate them, and ask again."""

    def __init__(self, lines: list["Line"]) -> None:
        self.lines = lines


class _NotResolved(Exception):
    """The answer needs that of an earlier anaphor. A chain of them may be longer than Python's stack."""

    def __init__(self, position: int, anaphor: Mention) -> None:
        self.place = position, anaphor


class Line:
    """A sentence, and its mentions once it is annotated."""

    __slots__ = ("mentions", "names", "sentence")

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.mentions: list[Mention] | None = None
        self.names: list[Mention] = []

    def annotate(self, annotated: Annotated) -> None:
        names = find_names(annotated, given=self.sentence.entities is not None)
        self.names = [name for name in names if name.core]
        self.mentions = sorted([*names, *find_anaphors(annotated, names)], key=attrgetter("start"))
        for place, mention in enumerate(self.mentions):
            mention.place = place


class Scope:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self._referents: dict[Mention, Referent | None] = {}
        self._waiting: dict[int, list[tuple[int, Mention]]] = {}
        self._indexed = 0
        self._runs: dict[str, int] = defaultdict(int)
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._initials: list[tuple[str, int]] = []

    def resolve(self, position: int) -> Resolved:
        """Each name and anaphor of a sentence, with what it stands for. Raises `NotAnnotated`."""
        mentions = [mention for mention in self.mentions(position) if mention.form is not Form.NOUN]
        anaphors = [(position, mention) for mention in reversed(mentions) if mention.form is not Form.NAME]
        has_anaphors = bool(anaphors)
        waiting = self._waiting.setdefault(position, anaphors)  # It goes on from where it stopped.
        while waiting:
            at, anaphor = waiting[-1]
            try:
                if anaphor not in self._referents:
                    self._referents[anaphor] = antecedent(self, at, anaphor)
                waiting.pop()
            except _NotResolved as earlier:
                waiting.append(earlier.place)
        resolved = [(mention, self.referent(position, mention)) for mention in mentions]
        return _with_types_from_anaphors(resolved) if has_anaphors else resolved

    def mentions(self, position: int) -> list[Mention]:
        line = self.lines[position]
        if line.mentions is None:
            # The further a chain has led back already, the more sentences are worth annotating at once.
            done = takewhile(
                lambda later: later.mentions is not None, self.lines[position + 1 : position + _MOST_AT_ONCE]
            )
            ahead = self.lines[max(position - len(list(done)) // 3, 0) : position + 1]
            raise NotAnnotated([line for line in ahead if line.mentions is None])
        return line.mentions

    def referent(self, position: int, mention: Mention) -> Referent | None:
        if mention not in self._referents:
            if mention.form is not Form.NAME:
                raise _NotResolved(position, mention)
            earlier = self._earlier_names(position, mention) if may_be_short(mention) else []
            self._referents[mention] = name_referent(mention, earlier, lambda: self._topic(position)[1])
        return self._referents[mention]

    def topic(self, position: int) -> Referent | None:
        at, mention = self._topic(position)
        return self.referent(at, mention) if mention else None

    def _topic(self, position: int) -> tuple[int, Mention | None]:
        """The first name that is a subject, near the document's start."""
        for at in range(min(position, _TOPIC_SENTENCES)):
            for mention in self.mentions(at):
                if mention.core and mention.is_subject and not mention.in_headline:
                    return at, mention
        return 0, None

    def _earlier_names(self, position: int, name: Mention) -> list[Mention]:
        if position > self._indexed:
            self._index(position)
        word = _WORD.findall(name.core[-1] if name.type == "PER" else name.core[0])
        found = self._by_word.get(word[0], []) if word else []
        found = found[: bisect_left(found, position)]
        if len(found) > _FIRST + _LAST:
            found = found[:_FIRST] + found[-_LAST:]
        acronym = is_acronym(name)
        if acronym:
            letters = name.core[0][:3]
            spelt_out = [at for initials, at in self._initials if at < position and letters in initials]
            found = sorted({*found, *spelt_out[:_LAST]})
        lines = [self.lines[at] for at in found]
        if missing := [line for line in lines if line.mentions is None]:
            raise NotAnnotated(missing)
        first, last, own = name.core[0], name.core[-1], self.lines[position]
        return [
            other
            for line in (*lines, own)
            for other in line.names
            if (acronym or first in other.core or last in other.core) and (line is not own or other.start < name.start)
        ]

    def _index(self, stop: int) -> None:
        """Files the raw sentences under their capitalised words. The same words again are passed over."""
        for position in range(self._indexed, stop):
            for run in _RUN.findall(plain_text(self.lines[position].sentence.text)):
                self._runs[run] += 1
                if self._runs[run] > _LAST:
                    continue
                words = _WORD.findall(run.lower())
                for word in words:
                    if self._by_word[word][-1:] != [position]:
                        self._by_word[word].append(position)
                if len(words) > 1:
                    self._initials.append(("".join([word[0] for word in words if word not in _SMALL]), position))
        self._indexed = stop


def _with_types_from_anaphors(resolved: Resolved) -> Resolved:
    """In "Owl sold her shares", the pronoun settles what Owl is."""
    by_anaphors = {
        referent.identity: (referent.type, f"'{mention.text}' stands for it")
        for mention, referent in resolved
        if referent and referent.settled and mention.form is not Form.NAME
    }

    def settled(mention: Mention, referent: Referent | None) -> Referent | None:
        if referent is None or referent.settled or referent.identity not in by_anaphors:
            return referent
        entity_type, why = by_anaphors[referent.identity]
        if entity_type == "PER" and mention.form is not Form.NAME:
            return None  # "It" cannot stand for the same name as "he".
        return replace(referent, type=entity_type, settled=True, why=why)

    return [(mention, settled(mention, referent)) for mention, referent in resolved]
