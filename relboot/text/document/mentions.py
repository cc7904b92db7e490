"""The mentions of one sentence, with what that sentence alone says of them."""

from enum import Enum, IntEnum

from msgspec import Struct

from relboot.text.document.annotated import SUBJECTS, Annotated


class Form(Enum):
    NAME = "name"
    PRONOUN = "pronoun"
    DESCRIPTION = "description"
    NOUN = "noun"  # Names nothing, but a pronoun may stand for it.


class Strength(IntEnum):
    """How surely evidence gives a name its type. From HINT up, the type is settled."""

    MODEL = 0
    HINT = 1  # a pronoun, or a preposition that agrees with the model
    LISTED = 2  # a known place or given name
    DESCRIBED = 3  # an apposition or a title
    FORM = 4  # a legal form, a ticker, "Mr."
    GIVEN = 5  # by the input, or by the user's own pipeline


class Evidence(Struct, frozen=True, gc=False):
    type: str
    strength: Strength
    why: str


class Mention(Struct, eq=False, gc=False):
    """The tokens start:end. A description's are its noun; `lead` is where its determiner stands."""

    form: Form
    sentence: Annotated
    start: int
    end: int
    head: int
    text: str
    evidence: Evidence
    label: str = ""  # a name's, before any evidence
    lead: int = -1
    core: tuple[str, ...] = ()  # a name's words in lower case, without legal form, title, suffix or marks
    tail: tuple[str, ...] = ()  # its legal form, "Jr.", or a place's region
    pronoun: str = ""  # the subject form of the pronoun that fits, if that is known
    kinds: frozenset[str] = frozenset()  # what describes it: "airline", "senator"
    acronym: str = ""  # in brackets after it
    place: int = 0  # among the sentence's mentions
    weight: float = 0  # its salience, once that is asked for
    dep: str = ""  # that of its head

    def __post_init__(self) -> None:
        self.dep = self.sentence.deps[self.head]

    @property
    def type(self) -> str:
        return self.evidence.type

    @property
    def in_headline(self) -> bool:
        return self.sentence.is_headline

    @property
    def is_subject(self) -> bool:
        """A sentence with no verb, or no parse, is about what it opens with."""
        return self.dep in SUBJECTS or (self.place == 0 and self.start < 3 and SUBJECTS.isdisjoint(self.sentence.deps))


class Referent(Struct, frozen=True, gc=False):
    """What a mention stands for. Equal `identity` is one thing."""

    name: str
    type: str
    settled: bool
    identity: tuple[str, ...]
    pronoun: str
    kinds: frozenset[str]
    why: str


# The names and anaphors of a sentence, in order. An anaphor may stand for nothing.
Resolved = list[tuple[Mention, Referent | None]]
