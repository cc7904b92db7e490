"""Linear patterns as automata, and the search for a text on which two of them agree or differ.

The edges of captures are letters too, so that two patterns agree only where they bind the same units.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from relboot.compiler import normal as n
from relboot.workbench.lints.units import Take, Types

MAX_POSITIONS = 200
MAX_STATES = 400
_START = 0
_PAST_END = -1

Letter = TypeVar("Letter", bound=Hashable)
States = frozenset[int]


class OverBudget(Exception):
    """The verdict is "unknown"."""


class Edge(NamedTuple):
    """Where a capture opens or closes."""

    name: str
    opens: bool


Guard = n.Anchor | n.Look
Position = Take | Edge | Guard


class Automaton:
    """Glushkov's: each state but the start is a position in the pattern. Only the captures in `names` have edges."""

    def __init__(
        self, pattern: n.Pattern, level: n.Level, types: Types, names: Collection[str], *, guards: bool = True
    ) -> None:
        self._level, self._types, self._names, self._guards = level, types, names, guards
        self.positions: dict[int, Position] = {}
        self.following: dict[int, set[int]] = {_START: set()}
        self.finals = self._add(pattern, frozenset([_START]), ())

    def _add(self, pattern: n.Pattern, ends: States, captures: tuple[str, ...]) -> States:
        """Continues from the states `ends`, and gives those in which the pattern can end."""
        match pattern:
            case n.Unit(test):
                return self._position(Take.of(test, captures, self._level, self._types), ends)
            case n.Series(items):
                for item in items:
                    ends = self._add(item, ends, captures)
                return ends
            case n.Choice(branches):
                return frozenset[int]().union(*(self._add(branch, ends, captures) for branch in branches))
            case n.Capture(name, item) if name in self._names:
                inside = self._add(item, self._position(Edge(name, True), ends), (*captures, name))
                return self._position(Edge(name, False), inside)
            case n.Capture(name, item):
                return self._add(item, ends, (*captures, name) if self._types.get(name) else captures)
            case n.Repeat():
                return self._repeat(pattern, ends, captures)
        return self._position(pattern, ends) if self._guards else ends

    def _repeat(self, repeat: n.Repeat, ends: States, captures: tuple[str, ...]) -> States:
        for _ in range(repeat.least):
            ends = self._add(repeat.item, ends, captures)
        if repeat.most is None:
            first = len(self.following)
            last = self._add(repeat.item, ends, captures)
            entries = {state for end in ends for state in self.following[end] if state >= first}
            for state in last:
                self.following[state] |= entries
            return ends | last
        exits = ends
        for _ in range(repeat.most - repeat.least):
            ends = self._add(repeat.item, ends, captures)
            exits |= ends
        return exits

    def _position(self, position: Position, ends: States) -> States:
        state = len(self.following)
        if state > MAX_POSITIONS:
            raise OverBudget
        self.positions[state], self.following[state] = position, set()
        for end in ends:
            self.following[end].add(state)
        return frozenset([state])


def shortest_text(
    whole: Automaton,
    sought: Automaton,
    letters: Sequence[Letter],
    fits: tuple[Callable[[Letter, Position], bool], Callable[[Letter, Position], bool]],
    *,
    found: bool,
) -> list[Letter] | None:
    """The shortest text that `whole` matches, and in which `sought` is found, or is not. It must bind every capture.

    `fits` says, for each of the two, whether a letter may stand at a position.
    """
    from interegular.fsm import Alphabet, OblivionError, crawl

    seen = 0

    @cache
    def fit(side: int, number: int, state: int) -> bool:
        return fits[side](letters[number], (whole, sought)[side].positions[state])

    def follow(pair: tuple[States, States], number: int) -> tuple[States, States]:
        own = frozenset(after for state in pair[0] for after in whole.following[state] if fit(0, number, after))
        if not own:
            raise OblivionError
        letter, states = letters[number], pair[1]
        other = {after for state in states - {_PAST_END} for after in sought.following[state] if fit(1, number, after)}
        if isinstance(letter, Guard):
            other |= states
        elif not isinstance(letter, Edge):
            other |= states & {_START, _PAST_END}
        if not sought.finals.isdisjoint(other):
            other.add(_PAST_END)
        if found and not other:
            raise OblivionError
        return own, frozenset(other)

    def final(pair: tuple[States, States]) -> bool:
        nonlocal seen
        if (seen := seen + 1) > MAX_STATES:
            raise OverBudget
        return not whole.finals.isdisjoint(pair[0]) and (_PAST_END in pair[1]) == found

    start = frozenset([_START])
    product = crawl(Alphabet({number: number for number in range(len(letters))}), (start, start), final, follow)
    if not product.finals:
        return None
    # States are numbered breadth first, so the first way to each is the shortest.
    texts: dict[int, list[Letter]] = {product.initial: []}
    for state, edges in product.map.items():
        for number, target in edges.items():
            texts.setdefault(target, [*texts[state], letters[number]])
    return texts[min(product.finals)]
