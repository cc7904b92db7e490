"""The default method. A pattern's words give it a prior, and the corpus votes on what it would add."""

import math

import numpy as np

from relboot.learn.families import Families
from relboot.learn.frames import HOLE
from relboot.learn.index import Floats, Mask
from relboot.learn.ledger import LEAST_BELIEF, Ledger
from relboot.learn.lexicon import Lexicon
from relboot.learn.pruning import merged, needed
from relboot.learn.shapes import Slot, WordList
from relboot.learn.task import Learned, Outcome, Task, round_line

MOST_ROUNDS = 10
_BEST_PRECISION = 0.95  # Beliefs are relative to the accepted mentions, and some of those are wrong.

# Nearness in WordNet: a synonym or derivation, and the farthest relative that counts.
_SAME_MEANING, _RELATED = 0.8, 0.4
_SECOND_HAND = 0.8  # for the relatives of a word that links the seeds

# Priors.
_KEYWORD = 0.95  # a keyword in one of its usual frames
_LIKELY = 0.7  # a word of the relation in a usual frame, or a relative in an accepted one
_POSSIBLE = 0.4  # a word of the relation anywhere else; or no word at all, as in "Acme of Reno"
_UNKNOWN = 0.2
_KEYWORD_FIRMNESS = 4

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
        self.families = Families(ledger, self._lexicon, self._nearness >= _RELATED)
        self._usual, self._telling = self._usage()

    def run(self) -> Outcome:
        self._rounds()
        return self._outcome()

    def _rounds(self) -> None:
        ledger = self.ledger
        self._explain_seeds()
        rules = len(ledger.accepted) + self._admit(self._keyword_priors(), _KEYWORD_FIRMNESS)
        instances = 0
        while True:
            if ledger.round > 1 or not rules:
                rules = self._admit(self._priors()) + self.families.grow()
            if not rules:
                self._task.say(f"round {ledger.round}: no new rule, so learning stops")
                return
            self._task.say(round_line(ledger.round, rules, ledger.instances - instances, ledger.instances))
            if ledger.round == MOST_ROUNDS:
                self._task.say(f"learning stops at the limit of {MOST_ROUNDS} rounds")
                return
            instances, ledger.round = ledger.instances, ledger.round + 1

    def _outcome(self) -> Outcome:
        ledger, index, nouns = self.ledger, self.ledger.index, self._task.candidates.lemmas["NOUN"]
        rules, lists = [], dict[Slot, WordList]()
        for family in self.families.all:
            slot = tuple(sorted(family.words, key=lambda word: (-nouns[word], word)))
            lists[slot] = family.label
            for frame, admission in family.frames.items():
                shape = tuple(slot if word == HOLE else (word,) for word in self._frames.frames[frame])
                rules.append(Learned(shape, *admission, self.families.members(family.words, [frame])))
        for pattern, admission in ledger.accepted.items():
            rules.append(Learned(tuple((word,) for word in index.patterns[pattern]), *admission, index.of(pattern)))
        ledger.recount()
        kept = merged(needed(rules, self._task.ruled | self._task.vetoed), self._frames.pos, lists)
        return Outcome([rule._replace(confidence=self._confidence(rule)) for rule in kept], lists, rules)

    def _confidence(self, rule: Learned) -> float:
        agreement = self.ledger.agreement
        return _BEST_PRECISION * float(agreement.of(rule.members).belief(rule.confidence, agreement.weight)[0])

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
        """Accepts the few patterns that best account for the seeds. What else the seeds share must win votes."""
        ledger, index, seeds = self.ledger, self.ledger.index, self._task.seeds
        frames, nearness = self._frames, self._frames.best(self._nearness[self._frames.word])
        shared = index.count_distinct(seeds >= 0, seeds + 1)
        precision = self._seed_precision()
        rarity = np.log1p(len(seeds) / index.sizes)
        worth = (
            precision * np.sqrt(rarity) * (1 + 2 * nearness) * (1 + 0.2 * frames.is_tree) * (1 + (frames.content == 1))
        )
        usable = ledger.allowed & (precision >= 0.5) & (ledger.sizes > shared)
        is_word_tree = frames.best(self._usual.astype(float)) > 0
        for eligible in (shared >= 2) | (is_word_tree & (nearness >= _RELATED)), is_word_tree, frames.content >= 0:
            while (gains := self._newly_explained() * worth * (usable & eligible)).any():
                best = int(gains.argmax())
                usable[best] = False
                if ledger.belief(index.of(best), 1, _KEYWORD_FIRMNESS) >= LEAST_BELIEF:
                    ledger.accept(best, min(1, _LIKELY + 0.1 * math.log2(shared[best] + 1)))
            if ledger.covered.any():
                break
        for word in np.unique(frames.word[np.isin(frames.pattern, list(ledger.accepted))]).tolist():
            relatives = self._by_word(self._lexicon.near(frames.words[word]))
            self._nearness = np.maximum(self._nearness, _SECOND_HAND * relatives)

    def _seed_precision(self) -> Floats:
        """Among a pattern's pairs with a seed's name, the share of seeds; by the argument that makes it higher."""
        index, pairs, given = self.ledger.index, self.ledger.pairs, self._task.seeds >= 0
        right = index.count_distinct(given, pairs.pairs)
        rivals = (
            index.count_distinct(np.isin(names, names[given]) | self._task.wrong, pairs.pairs) for names in pairs.names
        )
        return np.asarray(right / np.maximum(np.minimum(*rivals), 1))

    def _newly_explained(self) -> Floats:
        seeds = self._task.seeds
        waiting = (seeds >= 0) & ~np.isin(seeds, seeds[self.ledger.covered])
        return self.ledger.index.count_distinct(waiting, seeds + 1).astype(float)

    def _keyword_priors(self) -> Floats:
        return self._frames.best(_KEYWORD * (self._usual & (self._keywords >= _SAME_MEANING)[self._frames.word]))

    def _priors(self) -> Floats:
        ledger, frames = self.ledger, self._frames
        mostly_covered = 2 * ledger.index.count(ledger.covered) > ledger.index.sizes
        proven = frames.is_plain & mostly_covered[frames.pattern] & (ledger.sizes > 1)[frames.pattern]
        accepted = np.isin(frames.pattern, list(ledger.accepted)) | (proven & self._usual)
        is_own = np.isin(frames.word, frames.word[accepted & frames.is_plain])
        in_own_frame = np.isin(frames.frame, frames.frame[accepted]) & self._usual & self._telling
        is_named = (self._name >= _SAME_MEANING)[frames.word] & self._usual & self._telling
        is_related = (self._nearness >= _RELATED)[frames.word]
        likely = (is_own & (self._usual | proven)) | (is_related & in_own_frame) | is_named
        new_word = frames.is_plain & frames.is_tree[frames.pattern]
        priors = frames.best(
            np.select([likely, is_own | (is_related & new_word), new_word], [_LIKELY, _POSSIBLE, _UNKNOWN])
        )
        return np.where(frames.content == 0, _POSSIBLE, priors)

    def _admit(self, priors: Floats, firmness: float = 1) -> int:
        """The best first, each judged again by what it adds to those before it."""
        ledger, before = self.ledger, len(self.ledger.accepted)
        ledger.recount()
        beliefs = ledger.votes.belief(priors, firmness * ledger.agreement.weight)
        passing = np.flatnonzero(ledger.allowed & (priors > 0) & (ledger.additions > 0) & (beliefs >= LEAST_BELIEF))
        agent = self._agent()

        def rank(pattern: int) -> tuple[object, ...]:
            words = ledger.index.patterns[pattern]
            return -round(beliefs[pattern], 1), -ledger.sizes[pattern], not words[agent].endswith(_AGENT_STEPS), words

        for pattern in sorted(passing.tolist(), key=rank):
            members = ledger.index.of(pattern)
            belief = ledger.belief(members, priors[pattern], firmness)
            if belief >= LEAST_BELIEF and len(ledger.uncovered(members)):
                ledger.accept(pattern, belief)
        return len(ledger.accepted) - before

    def _agent(self) -> int:
        """The place in a path of the step to the argument that acts. It decides between mirror images."""
        patterns = [self.ledger.index.patterns[pattern] for pattern in self.ledger.accepted]
        first, second = (sum(words[place].endswith(_AGENT_STEPS) for words in patterns) for place in (2, -2))
        is_passive = self._task.name.upper().endswith("_BY") if first == second else second > first
        return -2 if is_passive else 2
