"""The normal form: rules with names resolved and macros expanded. Everything after the front end reads only this.

Compiled files store these structures, so a change to them needs a migration in `compiled_file`, and a check in
`validation`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Literal

from msgspec import Struct

from relboot.english.status import Status

Attribute = Literal["text", "lower", "lemma", "pos", "tag"]
Trait = Literal["NG", "VG", "P", "active", "passive", "negated", "named"]

MAX_CAPTURES = 30
MAX_REPEAT = 1000
MAX_SIZE = 20_000
MAX_DEPTH = 100


class Level(StrEnum):
    PRE_NE = "pre-NE"
    POST_NE = "post-NE"
    POST_SP = "post-SP"
    POST_DP = "post-DP"


class Form(Struct, frozen=True, tag=True, cache_hash=True):
    """Immutable and hashable, so that equal parts of different rules are compiled once."""


class Terms(frozenset[str]):
    """Literals as `spelling.term` gives them. A type of its own, so that a file stores a long list once."""

    # As they were read, with any repeats. That is also their order in memory, in which a million are quickest to visit.
    as_read: Sequence[str] = ()


class Words(Form, frozen=True):
    """Any one of some literals. The only test that may take several units."""

    terms: Terms


class IsEntity(Form, frozen=True):
    label: str


class Equals(Form, frozen=True):
    """`lower` compares under `spelling.fold`, and its value is folded already; the others compare exactly."""

    attribute: Attribute
    value: str


class Matches(Form, frozen=True):
    """The whole attribute matches the regex `source`, which is in Python's syntax."""

    attribute: Attribute
    source: str


class Has(Form, frozen=True):
    trait: Trait


class Not(Form, frozen=True):
    test: Test


class AllOf(Form, frozen=True):
    """With no tests, any unit."""

    tests: tuple[Test, ...]


class AnyOf(Form, frozen=True):
    tests: tuple[Test, ...]


Test = Words | IsEntity | Equals | Matches | Has | Not | AllOf | AnyOf
ANY_UNIT = AllOf(())


class Unit(Form, frozen=True):
    test: Test


class Series(Form, frozen=True):
    """With no items, the empty match."""

    items: tuple[Pattern, ...]


class Choice(Form, frozen=True):
    """With no branches, no match at all."""

    branches: tuple[Pattern, ...]


class Repeat(Form, frozen=True):
    """A lazy one ends at the nearest place from which the rest of the pattern matches."""

    item: Pattern
    least: int
    most: int | None
    lazy: bool = False


class Capture(Form, frozen=True):
    name: str
    item: Pattern


class Anchor(Form, frozen=True):
    side: Literal["start", "end"]


class Look(Form, frozen=True):
    """Holds no capture."""

    side: Literal["ahead", "behind"]
    negated: bool
    item: Pattern


Pattern = Unit | Series | Choice | Repeat | Capture | Anchor | Look


class Step(Form, frozen=True):
    """One link with any of the labels: a `text.batch.Role` by its name, or else a label of the parser."""

    labels: tuple[str, ...]
    inverse: bool = False
    repeat: Literal["", "*", "+"] = ""


class Branch(Form, frozen=True):
    """`PP[word node]` is a Complement branch to `word`, which has a Target branch to `node`."""

    path: tuple[Step, ...]
    node: Node
    mode: Literal["required", "optional", "absent"] = "required"


class Node(Form, frozen=True):
    """Under an absent branch, nodes hold no captures."""

    test: Test
    captures: tuple[str, ...] = ()
    branches: tuple[Branch, ...] = ()


class Trees(Form, frozen=True):
    """A `@post-DP` pattern: any one of these trees."""

    roots: tuple[Node, ...]


class CaptureValue(Form, frozen=True):
    capture: str
    attribute: Literal["text", "lemma"]


class Action(Form, frozen=True):
    field: str
    value: str | int | float | CaptureValue


class Argument(Form, frozen=True):
    """Of several types, `entity_type` is the first."""

    name: str
    entity_type: str | None = None
    optional: bool = False
    other_types: tuple[str, ...] = ()

    @property
    def entity_types(self) -> tuple[str, ...]:
        return (self.entity_type, *self.other_types) if self.entity_type else ()


class Relation(Form, frozen=True):
    """`means` changes no match, so equality leaves it out."""

    name: str
    arguments: tuple[Argument, ...]
    means: tuple[str, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Relation) and (self.name, self.arguments) == (other.name, other.arguments)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.name, self.arguments))

    def also_meaning(self, sentences: Iterable[str]) -> Relation:
        return Relation(self.name, self.arguments, tuple(dict.fromkeys((*self.means, *sentences))))


class Rule(Form, frozen=True):
    """`target` is a relation's name or an entity type. `name` is as results give it: `file.rule`."""

    name: str
    yields: Literal["relation", "veto", "entity"]
    target: str
    level: Level
    pattern: Pattern | Trees
    longest: bool = False
    score: float = 1.0
    actions: tuple[Action, ...] = ()
    statuses: tuple[Status, ...] = ()  # those that its `status` clause allows; none if it has no such clause


class Fallback(Form, frozen=True):
    """`scorer` is the content of the scorer's file. Without a threshold, the scorer's own holds."""

    name: str
    relation: str
    scorer: bytes
    threshold: float | None = None


class RuleSet(Form, frozen=True):
    """Rules are in source order, an imported file's before the importer's."""

    relations: tuple[Relation, ...]
    rules: tuple[Rule, ...]
    fallbacks: tuple[Fallback, ...] = ()
