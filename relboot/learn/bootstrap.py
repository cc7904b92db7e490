"""The default method. A pattern's words give it a prior, and the corpus votes on what it would add."""

import numpy as np

from relboot.learn.explanation import Explanation
from relboot.learn.families import Families
from relboot.learn.frames import HOLE
from relboot.learn.index import Floats, Ids, Mask
from relboot.learn.ledger import LEAST_BELIEF, Admission, Ledger, Prior
from relboot.learn.lexicon import Lexicon
from relboot.learn.pruning import merged, needed
from relboot.learn.shapes import Slot, WordList
from relboot.learn.task import Learned, Outcome, Task, round_line
from relboot.runtime.patterns import Shape

MOST_ROUNDS = 12
_FEW_RULES = 3
_DROPPED = 0.45  # A rule that the final votes put below this is given up.
_BEST_PRECISION = 0.95  # Beliefs are relative to the accepted mentions, and some of those are wrong.

# Nearness in WordNet: a synonym or derivation, and the farthest relative that counts.
_SAME_MEANING, _RELATED = 0.8, 0.4
_SECOND_HAND = 0.55  # for the relatives of a word that links the seeds

_OWN_BELIEF = 0.58  # The word of a pattern accepted so is a word of the relation.
_FILLED = 0.9
_MOST_LOOKED_UP = 10
_USUAL_SHARE = 0.3  # of the pairs of a word's commonest tree
_LEAST_USE = 0.02  # of a word's occurrences are in the pattern, or else the word is too general to mean much
_AGENT_STEPS = ("Subject", "Possessor", "Apposition", "PP by")


class Bootstrap:
    def __init__(self, task: Task) -> None:
        self.ledger = ledger = Ledger(task)
        self._task, self._frames = task, ledger.frames
        self._lexicon = Lexicon(task.candidates.lemmas["NOUN"], wordnet=task.wordnet)
        self._keywords = self._by_word(self._lexicon.near(task.keywords, skip_unknown=False) if task.keywords else {})
        self._name = self._by_word(self._lexicon.near(task.name))
        self._nearness = np.maximum(self._keywords, self._name)
        self._usual, self._telling = self._usage()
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
        priors = self._priors()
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
        rules = [rule for rule in rules if rule.confidence >= _BEST_PRECISION * _DROPPED or rule.round == 1]
        kept = merged(needed(rules, self._task.ruled | self._task.vetoed), self._frames.pos, lists)
        unworded = [
            rule for rule in kept if not any(slot[0] in self._frames.pos and slot not in lists for slot in rule.shape)
        ]
        sizes = [sum(len(rule.members) for rule in part) for part in (unworded, kept)]
        return Outcome(kept, lists, rules, sizes[0] / max(sizes[1], 1))

    def _rule(self, shape: Shape, admission: Admission, members: Ids) -> Learned:
        return Learned(shape, _BEST_PRECISION * self.ledger.judge(members, admission.prior), admission.round, members)

    def _by_word(self, values: dict[str, float]) -> Floats:
        return np.array([values.get(word, 0.0) for word in self._frames.words])

    def _usage(self) -> tuple[Mask, Mask]:
        """By filling: whether it is one of the word's usual trees, and whether that is much of the word's use."""
        frames, lemmas = self._frames, self._task.candidates.lemmas
        pairs = self.ledger.sizes[frames.pattern] * (frames.is_plain & frames.is_tree[frames.pattern])
        most = np.ones(len(frames.words))
        np.maximum.at(most, frames.word, pairs)
        uses = np.array([sum(counts[word] for counts in lemmas.values()) for word in frames.words])
        return pairs >= _USUAL_SHARE * most[frames.word], pairs >= np.maximum(_LEAST_USE * uses[frames.word], 2)

    def _explain_seeds(self) -> None:
        frames = self._frames
        nearness = frames.best((self._nearness * (self._nearness >= _RELATED))[frames.word])
        Explanation(self.ledger, nearness, frames.best(1.0 * self._usual) > 0).accept()

    def _read_explanations(self) -> None:
        """Seeds that are linked by nouns far from the keywords and the name show that the relation has no one word."""
        frames = self._frames
        words = frames.word[self._own_fillings()]
        foreseen = self._nearness[words] >= _RELATED
        is_noun = np.array([frames.pos[frames.words[word]] == "NOUN" for word in words], np.bool_)
        if 2 * np.count_nonzero(is_noun & ~foreseen) > len(words) and not self._task.keywords:
            self.families.is_wide, self.ledger.benefit_of_doubt = True, Prior.POSSIBLE
        for word in np.unique(words)[:_MOST_LOOKED_UP].tolist():
            relatives = self._by_word(self._lexicon.near(frames.words[word]))
            self._nearness = np.maximum(self._nearness, _SECOND_HAND * relatives)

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
        return self._frames.best(Prior.KEYWORD * (self._usual & (self._keywords >= _SAME_MEANING)[self._frames.word]))

    def _priors(self) -> Floats:
        ledger, frames, own = self.ledger, self._frames, self._own_fillings()
        is_own = np.isin(frames.word, frames.word[own])
        restates = frames.is_plain & (2 * ledger.index.count(ledger.trusted) > ledger.index.sizes)[frames.pattern]
        borne_out = self._usual & self._telling
        is_related = (self._nearness >= _RELATED)[frames.word]
        has_seed = (ledger.index.count(self._task.seeds >= 0) > 0)[frames.pattern]
        plain_tree = frames.is_plain & frames.is_tree[frames.pattern]
        cases = {
            Prior.LIKELY: (is_own & (self._usual | restates)) | (is_related & borne_out & has_seed),
            Prior.RELATED: borne_out
            & ((is_related & np.isin(frames.frame, frames.frame[own])) | (self._name >= _SAME_MEANING)[frames.word]),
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
