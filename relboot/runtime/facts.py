"""What a run yields."""

from typing import Any, Literal

from msgspec import Struct

Source = Literal["rule", "hmm", "table"]


class Mention(Struct, frozen=True):
    """Offsets count code points in the document's text, end exclusive."""

    text: str
    start: int
    end: int


class Fact(Struct, frozen=True):
    """One mention of a relation. Its fields are those of a JSON Lines record."""

    doc: str
    relation: str
    args: dict[str, Mention]
    fields: dict[str, Any]
    sentence: str
    sentence_start: int
    source: Source
    rules: list[str]
    score: float
