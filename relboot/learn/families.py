"""Word lists: the nouns of accepted patterns grow into WordNet classes, and each class into the frames that suit it."""

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from relboot.learn.index import Ids, Mask
from relboot.learn.ledger import LEAST_BELIEF, Admission, Ledger
from relboot.learn.lexicon import Lexicon
from relboot.learn.shapes import WordList

if TYPE_CHECKING:
    from relboot.wordnet.classes import WordClass

_CLASS_PRIOR = 0.7
_TYPICAL_PRIOR, _OTHER_PRIOR = 0.7, 0.4
_TYPICAL_SHARE = 0.4  # of a frame's pairs have a word of the list
_LEAST_WORDS = 3  # of the list, seen in a frame
_LEAST_PROVEN = 2  # accepted nouns in a frame
_PROMISING, _REFUTED = 0.4, 0.3
_FRAMES_TRIED = 12  # in a round


@dataclass
class Family:
    label: WordList
    words: set[str] = field(default_factory=set)
    frames: dict[int, Admission] = field(default_factory=dict)


class Families:
    def __init__(self, ledger: Ledger, lexicon: Lexicon, foreseen: Mask) -> None:
        """`foreseen` are the words near the keywords or the name. They say nothing of how wide a class may be."""
        self._ledger, self._frames, self._foreseen = ledger, ledger.frames, foreseen
        self._classes = cache(lambda fillers: lexicon.classes(dict(fillers)))
        self._is_noun = np.array([self._frames.pos[word] == "NOUN" for word in self._frames.words], np.bool_)
        self.all: list[Family] = []

    def fillings(self, words: set[str], frames: list[int]) -> Mask:
        return np.asarray(self._frames.mask_of(words)[self._frames.word] & np.isin(self._frames.frame, frames))

    def members(self, words: set[str], frames: list[int]) -> Ids:
        return self._ledger.members(self._frames.pattern[self.fillings(words, frames)])

    def grow(self) -> int:
        """Gives the number of new rules."""
        before = self._size()
        self._add_classes()
        for family in self.all:
            self._add_frames(family)
        return self._size() - before

    def _size(self) -> int:
        return sum(len(family.frames) for family in self.all)

    def _add_classes(self) -> None:
        """In each frame that has some accepted nouns, or good votes as a whole."""
        ledger, frames = self._ledger, self._frames
        nouns = frames.is_plain & self._is_noun[frames.word] & frames.is_tree[frames.pattern]
        accepted = np.isin(frames.pattern, list(ledger.accepted))
        size = len(frames.frames)
        proven = np.bincount(frames.frame[nouns & accepted], minlength=size)
        right, cast = (np.bincount(frames.frame[nouns], each[frames.pattern[nouns]], size) for each in ledger.votes)
        promising = (proven >= _LEAST_PROVEN) | ((right >= _PROMISING * cast) & (cast >= ledger.agreement.weight))
        promising[[frame for family in self.all for frame in family.frames]] = True
        pairs = np.bincount(frames.frame[nouns], ledger.sizes[frames.pattern[nouns]], size) * promising
        for frame in np.argsort(-pairs, kind="stable")[: min(_FRAMES_TRIED, np.count_nonzero(pairs))].tolist():
            self._generalise(frame, nouns & (frames.frame == frame), accepted)
        for family in self.all:
            own = frames.word[accepted & self._is_noun[frames.word] & np.isin(frames.frame, list(family.frames))]
            family.words |= {frames.words[word] for word in own.tolist()} - ledger.task.struck_words
            ledger.cover(self.members(family.words, list(family.frames)))

    def _generalise(self, frame: int, fillings: Mask, accepted: Mask) -> None:
        """Tries the classes of all the frame's nouns, and then the narrower ones of its accepted nouns."""
        ledger, frames = self._ledger, self._frames
        patterns = {frames.words[w]: p for w, p in zip(frames.word[fillings], frames.pattern[fillings], strict=True)}
        beliefs = ledger.votes.belief(1.0, 1.0)
        refuted = {word for word, p in patterns.items() if beliefs[p] < _REFUTED or not ledger.allowed[p]}
        fillers = {word: int(ledger.sizes[p]) for word, p in patterns.items() if word not in refuted}
        proven = {frames.words[word] for word in frames.word[fillings & accepted]} - refuted
        for sample in fillers, {word: fillers[word] for word in proven}:
            for found in self._classes(frozenset(sample.items())):
                words = set(found.members) - refuted - ledger.task.struck_words
                unforeseen = self._frames.mask_of(words & proven) & ~self._foreseen
                is_likely = (
                    len(words & proven) >= _LEAST_WORDS if sample is not fillers else unforeseen.sum() >= _LEAST_PROVEN
                )
                self._try_class(found, words, frame, _CLASS_PRIOR if is_likely else _OTHER_PRIOR)

    def _try_class(self, found: "WordClass", words: set[str], frame: int, prior: float) -> None:
        ledger = self._ledger
        family = max(self.all, key=lambda family: len(family.words & words), default=None)
        if family is None or 2 * len(family.words & words) < min(len(words), len(family.words)):
            family = Family(WordList(found.name))
        members = self.members(words | family.words, [frame, *family.frames])
        if words <= family.words or ledger.task.banned[members].any():
            return
        if (belief := ledger.belief(members, prior)) < LEAST_BELIEF:
            return
        if len(words) > len(family.words):
            family.label = WordList(found.name, f"WordNet's {found.synset}, as far as the corpus bears it out.")
        if not family.words:
            self.all.append(family)
        family.words |= words
        family.frames.setdefault(frame, Admission(belief, ledger.round))
        ledger.cover(members)

    def _add_frames(self, family: Family) -> None:
        ledger, frames = self._ledger, self._frames
        size, listed = len(frames.frames), frames.mask_of(family.words)[frames.word]
        pairs = ledger.sizes[frames.pattern]
        own = np.bincount(frames.frame[listed], pairs[listed], size)
        is_typical = own >= _TYPICAL_SHARE * np.bincount(frames.frame, pairs, size)
        barred = np.bincount(frames.frame[listed & ~ledger.allowed[frames.pattern]], minlength=size) > 0
        varied = np.bincount(frames.frame[listed], minlength=size) >= _LEAST_WORDS
        eligible = np.flatnonzero(varied & ~barred).tolist()
        by_frame = np.flatnonzero(listed)[np.argsort(frames.frame[listed], kind="stable")]
        bounds = np.searchsorted(frames.frame[by_frame], np.arange(size + 1))
        for frame in sorted(set(eligible) - family.frames.keys(), key=lambda frame: (-own[frame], frame)):
            patterns = frames.pattern[by_frame[bounds[frame] : bounds[frame + 1]]]
            members, first = ledger.members(patterns), patterns[0]
            overlap = ledger.covered[members].mean()
            is_likely = is_typical[frame] and frames.content[first] == 1 and (frames.is_tree[first] or overlap >= 0.5)
            belief = ledger.belief(members, _TYPICAL_PRIOR if is_likely else _OTHER_PRIOR)
            if belief >= LEAST_BELIEF:
                family.frames[frame] = Admission(belief, ledger.round)
                ledger.cover(members)
