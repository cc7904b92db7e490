"""The default method. A pattern's words give it a prior, and the corpus votes on what it would add."""

import math
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from relboot.learn.explanation import Explanation
from relboot.learn.families import Families
from relboot.learn.frames import HOLE, describes_argument
from relboot.learn.index import Floats, Ids, Mask
from relboot.learn.ledger import LEAST_BELIEF, Admission, Ledger, Prior
from relboot.learn.lexicon import Lexicon
from relboot.learn.pruning import merged, needed
from relboot.learn.shapes import Slot, WordList
from relboot.learn.task import Learned, Outcome, Task, round_line
from relboot.learn.usage import generic_nouns, telling_trees, usual_trees
from relboot.runtime.patterns import Shape

MOST_ROUNDS = 12
_FEW_RULES = 3
_DROPPED = 0.5  # A rule that the final votes put below this is given up.
_PRECISION = (0.0, 0.5, 0.9, 1.0), (0.0, 0.55, 0.95, 0.97)  # by belief, which even the best votes leave near 0.9

# Nearness in WordNet: the word itself, a synonym or derivation, and the farthest relative that counts.
_SAME_WORD, _SAME_MEANING, _RELATED = 0.88, 0.8, 0.4
# The relatives of a word that links the seeds count for less, but for its derivations, and while there are few voters.
_SECOND_HAND, _DERIVED = 0.55, 0.86
_SECOND_HAND_IF_FEW, _FEW_INSTANCES = 1.25, 500

_OWN_BELIEF = 0.58  # The word of a pattern accepted so is a word of the relation.
_SMALL_SHAPE = 20  # patterns
_FILLED = 0.9
_MOST_LOOKED_UP = 10
_AGENT_STEPS = ("Subject", "Possessor", "Apposition", "PP by")


class Bootstrap:
    def __init__(self, task: Task) -> None:
        self.ledger = ledger = Ledger(task)
        self._task, self._frames = task, ledger.frames
        self._lexicon = Lexicon(task.candidates.lemmas["NOUN"], wordnet=task.wordnet)
        self._keywords = self._by_word(self._lexicon.near(task.keywords, skip_unknown=False) if task.keywords else {})
        self._name = self._by_word(self._lexicon.near(task.name))
        self._nearness = np.maximum(self._keywords, self._name)
        self._relatives = np.zeros_like(self._nearness)  # of the words that link the seeds
        self._usual, self._telling = usual_trees(ledger), telling_trees(ledger)
        self._generic = generic_nouns(ledger)
        self._standing = np.zeros(len(ledger.index))
        self._standing[[*self._patterns_of(task.standing)]] = Prior.RELATED
        self.families = Families(ledger, self._lexicon, self._telling)

    def run(self) -> Outcome:
        self._rounds()
        return self._outcome()

    def _rounds(self) -> None:
        ledger = self.ledger
        self._explain_seeds()
        self._read_explanations()
        self._admit(self._keyword_priors())
        rules, instances = len(ledger.accepted), 0
        while True:
            if ledger.round > 1 or not rules:
                rules = self._extend()
            if not rules:
                self._task.say(f"round {ledger.round}: no new rule, so learning stops")
                return
            self._task.say(round_line(ledger.round, rules, ledger.instances - instances, ledger.instances))
            if ledger.round == MOST_ROUNDS:
                self._task.say(f"learning stops at the limit of {MOST_ROUNDS} rounds")
                return
            instances, ledger.round = ledger.instances, ledger.round + 1

    def _extend(self) -> int:
        """What needs votes waits until the words have brought in all the voters that they can."""
        if self.families.is_wide and not self.families.all and (rules := self.families.grow()):
            return rules
        priors = np.maximum(self._priors(), self._standing)
        self._reconsider(priors)
        rules = self._admit(priors * (priors >= LEAST_BELIEF))
        return rules if rules > _FEW_RULES else rules + self.families.grow() + self._admit(priors)

    def _reconsider(self, priors: Floats) -> None:
        """A pattern comes to be trusted when its word does."""
        ledger = self.ledger
        for pattern, admission in ledger.accepted.items():
            if priors[pattern] > admission.prior:
                belief = max(ledger.judge(ledger.index.of(pattern), priors[pattern]), admission.belief)
                ledger.accepted[pattern] = admission._replace(belief=belief, prior=priors[pattern])
                ledger.cover(ledger.index.of(pattern), belief)

    def _outcome(self) -> Outcome:
        ledger, index, nouns = self.ledger, self.ledger.index, self._task.candidates.lemmas["NOUN"]
        ledger.recount()
        rules, lists = [], dict[Slot, WordList]()
        for family in self.families.all:
            slot = tuple(sorted(family.words, key=lambda word: (-nouns[word], word)))
            lists[slot] = family.label
            for frame, admission in family.frames.items():
                shape = tuple(slot if word == HOLE else (word,) for word in self._frames.frames[frame])
                rules.append(self._rule(shape, admission, self.families.members(family.words, [frame])))
        for pattern, admission in ledger.accepted.items():
            rules.append(self._rule(tuple((word,) for word in index.patterns[pattern]), admission, index.of(pattern)))
        rules = [rule for rule in rules if rule.confidence >= _DROPPED or rule.round == 1]
        kept = merged(needed(rules, self._task.ruled | self._task.vetoed), self._frames.pos, lists)
        worded = (
            rule for rule in rules if any(slot[0] in self._frames.pos and slot not in lists for slot in rule.shape)
        )
        some, every = (np.count_nonzero(self._task.with_mentions(part)) for part in (worded, rules))
        return Outcome(kept, lists, rules, 1 - some / max(every, 1), self.families.is_wide)

    def _rule(self, shape: Shape, admission: Admission, members: Ids) -> Learned:
        belief = self.ledger.judge(members, admission.prior)
        return Learned(shape, float(np.interp(belief, *_PRECISION)), admission.round, members)

    def _patterns_of(self, shapes: Iterable[Shape]) -> Iterator[int]:
        """But for those with a class, which `Families` finds again."""
        numbers, small = (
            self.ledger.index.numbers,
            (shape for shape in shapes if math.prod(map(len, shape)) <= _SMALL_SHAPE),
        )
        return (numbers[pattern] for shape in small for pattern in product(*shape) if pattern in numbers)

    def _by_word(self, values: dict[str, float]) -> Floats:
        return np.array([values.get(word, 0.0) for word in self._frames.words])

    def _explain_seeds(self) -> None:
        frames = self._frames
        nearness = frames.best((self._nearness * (self._nearness >= _RELATED))[frames.word])
        Explanation(self.ledger, nearness, frames.best(1.0 * self._usual) > 0).accept()

    def _read_explanations(self) -> None:
        """If the seeds are linked by titles far from the keywords and the name, the relation has no one word."""
        frames, own = self._frames, self._own_fillings()
        words = frames.word[own]
        is_title = np.array([describes_argument(frames.frames[frame]) for frame in frames.frame[own]], np.bool_)
        unforeseen = is_title & frames.is_noun[words] & (self._nearness[words] < _RELATED)
        if (
            2 * np.count_nonzero(unforeseen) > np.count_nonzero(frames.is_tree[frames.pattern[own]])
            and not self._task.keywords
        ):
            self.families.is_wide, self.ledger.benefit_of_doubt = True, Prior.POSSIBLE
        for word in np.unique(words)[:_MOST_LOOKED_UP].tolist():
            # The lemmatiser clips nouns that have no singular.
            relatives = self._lexicon.near(f"{frames.words[word]}, {frames.words[word]}s")
            self._relatives = np.maximum(self._relatives, self._by_word(relatives))

    def _own_fillings(self) -> Mask:
        """Those of the well accepted patterns, and of the trees that the trusted mentions fill."""
        ledger, frames = self.ledger, self._frames
        filled = (ledger.index.count(ledger.trusted) >= _FILLED * ledger.index.sizes) & (ledger.sizes > 2)
        listed = frames.mask_of({word for family in self.families.all for word in family.words})[frames.word]
        accepted = [pattern for pattern, admission in ledger.accepted.items() if admission.belief >= _OWN_BELIEF]
        return frames.is_plain & (
            np.isin(frames.pattern, accepted) | (filled[frames.pattern] & self._usual & self._telling & ~listed)
        )

    def _keyword_priors(self) -> Floats:
        nearness = self._keywords[self._frames.word]
        meant = (nearness >= _SAME_WORD) | ((nearness >= _SAME_MEANING) & self._telling)
        return self._frames.best(Prior.KEYWORD * (self._usual & meant))

    def _priors(self) -> Floats:
        ledger, frames, own = self.ledger, self._frames, self._own_fillings()
        is_own = np.isin(frames.word, frames.word[own])
        restates = frames.is_plain & (2 * ledger.index.count(ledger.trusted) > ledger.index.sizes)[frames.pattern]
        borne_out = self._usual & self._telling
        second_hand = self._relatives * (_SECOND_HAND_IF_FEW if ledger.instances < _FEW_INSTANCES else _SECOND_HAND)
        is_related = (np.maximum(self._nearness, second_hand) >= _RELATED)[frames.word]
        is_derived = (self._relatives >= _DERIVED)[frames.word]
        has_seed = (ledger.index.count(self._task.seeds >= 0) > 0)[frames.pattern]
        plain_tree = frames.is_plain & frames.is_tree[frames.pattern]
        cases = {
            Prior.LIKELY: (is_own & (self._usual | restates)) | (borne_out & ((is_related & has_seed) | is_derived)),
            Prior.RELATED: (borne_out | self._generic)
            & (
                ((is_related | self._generic) & np.isin(frames.frame, frames.frame[own]))
                | (self._name >= _SAME_MEANING)[frames.word]
            ),
            Prior.POSSIBLE: (is_own & frames.is_tree[frames.pattern]) | (is_related & plain_tree),
            Prior.DOUBTFUL: is_own,
            Prior.UNKNOWN: plain_tree,
        }
        return np.where(
            frames.content == 0,
            np.where(frames.is_tree, Prior.POSSIBLE.value, Prior.DOUBTFUL.value),
            frames.best(np.select([*cases.values()], [*map(float, cases)])),
        )

    def _admit(self, priors: Floats) -> int:
        """The best first, each judged again by what it adds to those before it."""
        ledger, before = self.ledger, len(self.ledger.accepted)
        ledger.recount()
        beliefs = ledger.beliefs(priors)
        passing = np.flatnonzero(ledger.allowed & (priors > 0) & (ledger.additions > 0) & (beliefs >= LEAST_BELIEF))
        agent = self._agent()

        def rank(pattern: int) -> tuple[object, ...]:
            words = ledger.index.patterns[pattern]
            return -round(beliefs[pattern], 1), -ledger.sizes[pattern], not words[agent].endswith(_AGENT_STEPS), words

        for pattern in sorted(passing.tolist(), key=rank):
            members = ledger.index.of(pattern)
            belief = ledger.belief(members, priors[pattern])
            if belief >= LEAST_BELIEF and len(ledger.uncovered(members)):
                ledger.accept(pattern, belief, priors[pattern])
        return len(ledger.accepted) - before

    def _agent(self) -> int:
        """The place in a path of the step to the argument that acts. It decides between mirror images."""
        patterns = [self.ledger.index.patterns[pattern] for pattern in self.ledger.accepted]
        first, second = (sum(words[place].endswith(_AGENT_STEPS) for words in patterns) for place in (2, -2))
        is_passive = self._task.name.upper().endswith("_BY") if first == second else second > first
        return -2 if is_passive else 2
