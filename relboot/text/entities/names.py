"""Mends the ends of a name by its own words: a legal form, a word such as "Airlines", a person's "Jr."."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from relboot.english.lexicon import (
    CALENDAR,
    COUNTRIES,
    OPENERS,
    SHORT_TITLES,
    TITLES,
    is_common_word,
    is_legal_form,
    is_region,
)
from relboot.english.word_lists import word_list

Span = tuple[int, int, str]

_LONGEST = 12  # tokens in a name
_GLUE = word_list("people/name_particles")
_INSIDE = _GLUE | {"and", "'s", "’s"}
_PARTNERS = word_list("organisations/partners")
_SUFFIXES = word_list("people/suffixes")
_ORGANISATIONS = word_list("organisations/last_words")


def mend_names(words: Sequence[str], spans: list[Span]) -> list[Span]:
    """The spans, with those that a surer reading overlaps replaced by it."""
    if not any(map(str.islower, words)):
        return spans  # Capitals say nothing in a headline.
    owners: list[Span | None] = [None] * len(words)
    for span in spans:
        owners[span[0] : span[1]] = [span] * (span[1] - span[0])
    for start, end in _runs(words):
        if found := _company(words, start, end, owners) or _whole_name(words, start, end, owners):
            assign(owners, found)
    return [span for at, span in enumerate(owners) if span and span[0] == at]


def assign(owners: list[Span | None], span: Span) -> None:
    """`owners` gives each token's span. The new span replaces all that it overlaps."""
    start, end, _ = span
    for old in (owners[start], owners[end - 1]):
        if old:
            owners[old[0] : old[1]] = [None] * (old[1] - old[0])
    owners[start:end] = [span] * (end - start)


def _runs(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Runs of capitalised words. A title or a day ends one, and so does "Inc"."""
    start = end = -1
    for at, word in enumerate(words):
        if word[0].isupper():
            lower = word.lower()
            if lower in TITLES or word in CALENDAR or lower.removesuffix(".") in SHORT_TITLES:
                continue
            if word in OPENERS and (at != end or word == "The"):
                continue
        elif word not in ("plc", "inc", "ltd", "corp") or at - end > 1:
            continue
        if start < 0 or not _continues(words, end, at):
            if 0 < end - start <= _LONGEST:
                yield start, end
            start = at
        end = at + 1
    if 0 < end - start <= _LONGEST:
        yield start, end


def _continues(words: Sequence[str], end: int, at: int) -> bool:
    """Whether the word at `at` belongs to the name that has so far reached `end`."""
    if at - end > 2:
        return False
    between, word = words[end:at], words[at]
    if not between:
        return not is_legal_form(words[end - 1]) or is_legal_form(word) or word == "Group"
    if between[-1] == "and" and word.removesuffix(".") in _PARTNERS:
        return True
    if len(between) == 1 and between[0] in ("and", "'s", "’s"):
        return _ends_one_name(words, end, at)
    if is_legal_form(word) or word in _SUFFIXES or word in _PARTNERS:
        if between[-1] == "and":
            return False
        if between[-1] == ",":
            return (len(between) == 1 or between[0] == ".") and word not in ("CO", "SA", "NV", "AB", "Company")
    return all(glue in _GLUE for glue in between)


def _ends_one_name(words: Sequence[str], end: int, at: int) -> bool:
    """ "Acme Mining and Smelting Corp" and "Owl's Foods Inc" are one firm each, as "Smelting Corp" is no name."""
    rest = list(takewhile(lambda word: not is_legal_form(word) and word not in _ORGANISATIONS, words[at : at + 3]))
    is_generic = len(rest) < 3 and at + len(rest) < len(words) and all(w.istitle() and is_common_word(w) for w in rest)
    before = words[end - 1]
    if len(before) == len(words[at]) == 1:
        return words[end] == "and"  # "A and B Tools"
    is_open = not is_legal_form(before) and before not in _ORGANISATIONS and not is_region(before)
    return bool(rest) and is_generic and is_open and (is_common_word(before) if words[end] == "and" else len(rest) == 1)


def _company(words: Sequence[str], start: int, end: int, owners: list[Span | None]) -> Span | None:
    """A name that ends in a legal form, or in a word such as "Airlines"."""
    last, first = words[end - 1], owners[start]
    legal = is_legal_form(last)
    if end - start < 2 or not (legal or last in _ORGANISATIONS or words[start] == "FC"):
        return None
    known = next((span for span in owners[start:end] if span and span[2] == "ORG"), None)
    if known and (
        known[1] > end or (known[1] == end and not legal and (known[0] <= start or words[known[0] - 1] != "and"))
    ):
        return None
    if known and not is_legal_form(words[known[0]]) and not (known[0] > start and words[known[0] - 1] in _INSIDE):
        return known[0], end, "ORG"
    if first and first[0] < start:
        return (first[0], end, "ORG") if legal else None
    if not legal and first and (first[1] > end or (first[2] == "LOC" and last == "Bank" and end - start == 2)):
        return None
    if first and first[2] in ("NORP", "DATE") and first[1] < end - 1:
        start = first[1]
    return (start, end, "ORG") if words[start][0].isupper() else None


def _whole_name(words: Sequence[str], start: int, end: int, owners: list[Span | None]) -> Span | None:
    """A person of whom the model saw only a part, or a country that it missed."""
    first, last = owners[start], owners[end - 1]
    if (first and first[0] < start) or (last and last[1] > end):
        return None
    if first and first[2] == "PER":
        lacks_surname = end - start == 2 and not last and words[start + 1].istitle()
        return (start, end, "PER") if lacks_surname or words[end - 1] in _SUFFIXES else None
    return (start, end, "LOC") if not first and not last and " ".join(words[start:end]) in COUNTRIES else None
