"""Text before annotation. Offsets count code points, end exclusive."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple

PLACE_FIELDS: Mapping[str, type] = {"message": int, "page": int, "sheet": str, "row": int}


class Entity(NamedTuple):
    start: int
    end: int
    label: str


class ParsedToken(NamedTuple):
    """A token that the input brings. `head` counts tokens within the sentence; the root is its own head."""

    start: int
    end: int
    lemma: str
    pos: str
    tag: str
    head: int
    dep: str
    features: str = ""


@dataclass(frozen=True, slots=True)
class Passage:
    """A document, or the part of one that begins at `start`: a long text streams paragraph by paragraph.

    Offsets count from the start of `text`. `entities` is None when the model is to find them. A passage that brings
    `tokens` is one sentence, parsed already. `date` is the document's own, in ISO 8601. `source` tells apart inputs
    whose documents share an id. `page` is that on which its sentences begin, and `position` is where the document
    stands in its file: its sheet and row, or its message.
    """

    doc: str
    text: str
    start: int = 0
    entities: tuple[Entity, ...] | None = None
    tokens: tuple[ParsedToken, ...] | None = None
    kept: Mapping[str, Any] = field(default_factory=dict)
    date: str | None = None
    source: str = ""
    page: int | None = None
    position: Mapping[str, int | str] = field(default_factory=dict)

    def __reduce__(self) -> tuple[type["Passage"], tuple[Any, ...]]:
        """Every sentence is sent to a worker, and a frozen dataclass's own way is slow."""
        return type(self), _values(self)

    @property
    def place(self) -> Mapping[str, int | str]:
        """Where to look in the file: those of `PLACE_FIELDS` that it has."""
        return self.position if self.page is None else {**self.position, "page": self.page}

    def follows(self, earlier: "Passage") -> bool:
        """Whether it goes on with the document that `earlier` is of."""
        same_id = self.doc == earlier.doc and self.source == earlier.source
        return same_id and self.start >= earlier.start + len(earlier.text)


_values = attrgetter(*(each.name for each in fields(Passage)))


@dataclass(frozen=True, slots=True)
class Sentence(Passage):
    """A passage that is one sentence, with no white space at either end."""


@dataclass(frozen=True, slots=True)
class Fault:
    """A bad piece of a stream. It is reported, and the rest goes on."""

    message: str
    kind: ClassVar[str] = "error"


@dataclass(frozen=True, slots=True)
class Note(Fault):
    """What the user should know about the input, though nothing went wrong."""

    kind: ClassVar[str] = "note"
