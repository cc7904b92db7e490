"""The one spelling under which a rule's literal and the text are compared."""

import re
import unicodedata

from relboot.english.typography import plain_text

_PLAIN_MARKS = {"'": "‘’‚‛ʼ′", '"': "“”„‟″", "-": "‐‑"}
_IDLE_SPACE = re.compile(r" (?:(?<![^\W_] )|(?![^\W_]))")
_PLAIN = r"[A-Za-z0-9]++(?:[ .][A-Za-z0-9]++)*+\.?"  # as most lines of a long list are
_IS_PLAIN = re.compile(_PLAIN).fullmatch
_PLAIN_LINES = re.compile(rf"((?:{_PLAIN}\r?\n)*+)(.*\n?)")
_LEADING_DASH = re.compile(r"^[‒–](?=[^\W\d_])")  # "–based": in the text that dash is read as a hyphen.
_ENTITY_TYPES = {"PERSON": "PER", "GPE": "LOC", "LOCATION": "LOC", "ORGANIZATION": "ORG", "ORGANISATION": "ORG"}


def fold(text: str) -> str:
    """Without letter case, with straight quotes and composed accents."""
    if text.isascii():
        return text.lower()
    folded = unicodedata.normalize("NFC", text.casefold())
    for plain, marks in _PLAIN_MARKS.items():
        for mark in marks:
            folded = folded.replace(mark, plain)
    return folded


def term(literal: str) -> str:
    """Plain and folded, with a space only between letters or digits: "Acme , Inc." and "acme, inc." are one term."""
    if _IS_PLAIN(literal):
        return literal.lower()
    literal = _LEADING_DASH.sub("-", literal)
    return _IDLE_SPACE.sub("", " ".join(fold(plain_text(literal) or literal).split()))


def terms_of_lines(text: str) -> list[str]:
    """The `term` of each line that has one, in no particular order."""
    plain, others = zip(*_PLAIN_LINES.findall(text), strict=True)
    return [*"".join(plain).lower().splitlines(), *filter(None, map(term, "".join(others).splitlines()))]


def entity_type(label: str) -> str:
    """Our name for a source's entity label."""
    return _ENTITY_TYPES.get(label.upper(), label.upper())
