"""Keeps a legal form inside its firm's name, be it of several words or in lower case: "S.A. de C.V.", "s.r.o."."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import compress
from operator import itemgetter

from relboot.english.lexicon import ALL_LEGAL_FORMS, LEGAL_FORMS, OPENERS, is_dotted_legal_form, is_legal_form
from relboot.support.memo import memoised
from relboot.text.model_input import Span

_FORMS = frozenset(form.replace(" ", "") for form in ALL_LEGAL_FORMS)
_FIRST_WORDS = frozenset(form.partition(" ")[0] for form in ALL_LEGAL_FORMS)
_START, _END = itemgetter(0), itemgetter(1)
_LONGEST = 9  # tokens in a form, or in a name that the model missed


def join_legal_forms(words: Sequence[str], spans: list[Span]) -> list[Span]:
    """The spans are in order and do not overlap, before and after."""
    end, spans = 0, list(spans)
    for at in compress(range(len(words)), map(_may_open_form, words)):
        last = _last_word_of_name(words, at)
        if at < end or last < 0 or words[last].islower() or not words[last][0].isalnum():
            continue
        end, parts = _forms_end(words, at)
        place = bisect_right(spans, last, key=_END)
        name = spans[place] if place < len(spans) and spans[place][0] <= last else None
        is_prefix = list(words[at : end + 1]) == ["co", "-"]  # "co-founder"
        follows_bracket = words[at - 1] == ")" and is_legal_form(words[at])
        next_to = name if last == at - 1 else None
        if parts and not is_prefix and (follows_bracket or _belongs(words[at:end], parts, next_to)):
            start = (
                name[0] if name and name[2] != "DATE" else _name_start(words, last, spans[place - 1][1] if place else 0)
            )
            if words[start][0].isalnum() and not is_legal_form(words[start]) and not (name and name[1] > end):
                spans[place : bisect_left(spans, end, key=_START)] = [(start, end, "ORG")]
    return spans


_may_open_form: Callable[[str], bool] = memoised(lambda word: _bare(word) in _FIRST_WORDS, 1 << 16)


def _last_word_of_name(words: Sequence[str], form: int) -> int:
    """A comma or a country may stand between: "Acme, S.A.", "Acme (India) Pvt. Ltd."."""
    if form > 1 and words[form - 1] == ",":
        return form - 2
    if form > 1 and words[form - 1] == ")":
        return next((at - 1 for at in range(form - 3, max(form - 6, 0), -1) if words[at] == "("), -1)
    return form - 1


def _bare(word: str) -> str:
    return "and" if word == "&" else word.replace(".", "").replace("/", "").lower()


def _forms_end(words: Sequence[str], start: int) -> tuple[int, list[str]]:
    """Where a row of forms ends, as "Co. Pte. Ltd." does, and the forms."""
    end = start
    parts: list[str] = []
    while True:
        spelling, found = "", None
        for at in range(start, min(len(words), start + _LONGEST)):
            spelling += (bare := _bare(words[at]))
            is_first = at == start
            if is_first and (bare not in _FIRST_WORDS or (words[at].islower() and parts and "." not in words[at])):
                break
            if bare and spelling in _FORMS and (is_first or spelling not in ALL_LEGAL_FORMS):
                found = at + 1, spelling
        if not found:
            return end, parts
        end = found[0]
        start = end + (end + 1 < len(words) and words[end] == "," and is_legal_form(words[end + 1]))
        parts.append(found[1])


def _belongs(form: Sequence[str], parts: list[str], name: Span | None) -> bool:
    """A form that is other things too ("AS", "a.s.") only goes on with a name that is known to be a firm's."""
    if parts[0] not in ALL_LEGAL_FORMS:
        return True  # It has several words.
    if len(parts) > 1:
        return form[0][0].isupper() and not LEGAL_FORMS.isdisjoint(parts)
    if is_dotted_legal_form(form[0]) and (form[0].islower() or "/" in form[0]):
        return True
    if form[0] in ("co", "co."):
        return name is not None
    return parts[0] not in LEGAL_FORMS and form[0].isupper() and name is not None and name[2] == "ORG"


def _name_start(words: Sequence[str], last: int, free: int) -> int:
    earliest = max(last - _LONGEST, free)
    while last > earliest and words[last - 1][0].isupper() and words[last - 1] not in OPENERS:
        last -= 1
    return last
