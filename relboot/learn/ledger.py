"""The state of the default method: what is accepted so far, and how the rest stands against it."""

from typing import NamedTuple

import numpy as np

from relboot.learn.agreement import Agreement, Pairs
from relboot.learn.frames import Frames
from relboot.learn.index import Ids
from relboot.learn.task import Task

# What the evidence must make of a pattern's precision, as a share of that of the accepted ones.
LEAST_BELIEF = 0.55


class Admission(NamedTuple):
    belief: float
    round: int


class Ledger:
    def __init__(self, task: Task) -> None:
        self.task, self.index = task, task.index
        self.pairs = Pairs(task.candidates)
        self.frames = Frames(task.index, task.candidates)
        self.sizes = self.index.count_distinct(~task.vetoed, self.pairs.pairs)
        self.allowed = (self.frames.content >= 0) & (self.index.count(task.banned) == 0)
        self.covered = task.ruled & ~task.vetoed
        self.accepted: dict[int, Admission] = {}
        self.round = 1
        self.recount()

    def recount(self) -> None:
        """Judges each pattern by the candidates that it would add."""
        task, index = self.task, self.index
        self.agreement = Agreement(self.pairs, self.covered, task.seeds >= 0, task.wrong)
        added = ~(self.covered | task.vetoed)[index.members]
        self.votes = self.agreement.votes(index.owners[added], index.members[added], len(index))
        self.additions = np.bincount(index.owners[added], minlength=len(index))

    @property
    def instances(self) -> int:
        return len(np.unique(self.pairs.pairs[self.covered & ~self.task.wrong]))

    def uncovered(self, members: Ids) -> Ids:
        return members[~self.covered[members] & ~self.task.vetoed[members]]

    def members(self, patterns: Ids) -> Ids:
        return np.unique(np.concatenate([np.empty(0, np.int64), *map(self.index.of, patterns.tolist())]))

    def belief(self, members: Ids, prior: float, firmness: float = 1) -> float:
        """In what these candidates would add. None at all in the mirror image of what is accepted."""
        added = self.uncovered(members)
        mirrors = self.pairs.mirrors[added]
        if 2 * np.count_nonzero(self.covered[mirrors] & (mirrors >= 0)) > len(added):
            return 0.0
        return float(self.agreement.of(added).belief(prior, firmness * self.agreement.weight)[0])

    def cover(self, members: Ids) -> None:
        self.covered[self.uncovered(members)] = True

    def accept(self, pattern: int, belief: float) -> None:
        self.accepted[pattern] = Admission(belief, self.round)
        self.cover(self.index.of(pattern))
