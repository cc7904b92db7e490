"""Makes a value's entity hold all of it, and finds the sums, percentages and dates that a model missed or mistyped."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, compress, count

from relboot.english.lexicon import OPENERS, is_common_word
from relboot.english.word_lists import word_list
from relboot.support.memo import memoised
from relboot.text.model_input import Span
from relboot.text.values.amounts import HEDGE, MONEY, PERCENT, SCALED, SIGNS
from relboot.text.values.dates import CALENDAR_DATES, MONTHS, YEAR
from relboot.text.values.numbers import NUMBER_WORDS, SCALES

_NUMERIC = frozenset({"DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "CARDINAL", "ORDINAL"})
_SPELLED = frozenset(spelling for word in (*NUMBER_WORDS, *SCALES) for spelling in (word, word.title(), word.upper()))
_FIGURE = re.compile(r"[\d¼-¾]")
_YEAR = re.compile(YEAR)
_REACH = 4  # tokens that may lead up to the first figure: "a quarter of a million"
_LEADS = frozenset({*SIGNS, *MONTHS, "us", "u.s.", "hk", "-$", "minus", "half", "a", "quarter"})
_DOUBTFUL = word_list("values/doubtful_currencies")
_BEFORE_PRICE = word_list("values/before_price")


def mend_values(words: Sequence[str], spans: list[Span]) -> list[Span]:
    """The spans are in order and do not overlap, before and after."""
    if not any(map(_is_number, words)):
        return spans
    found = [value for value in _values(words) if not _is_better_known(words, value, _overlapping(spans, value))]
    if not found:
        return spans
    mended = [_widened(words, value, spans, found) for value in found]
    rests = (rest for span in spans for rest in _rests(words, span, _overlapping(mended, span)))
    return sorted([*mended, *rests])


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    forms = [("MONEY", MONEY), ("PERCENT", PERCENT), *(("DATE", form) for form in CALENDAR_DATES), ("CARDINAL", SCALED)]
    return [(label, re.compile(rf"{form}(?=\.? )")) for label, form in forms]


def _values(words: Sequence[str]) -> Iterator[Span]:
    """From left to right. Patterns are tried only at a number and at the words that may lead up to it."""
    lowered = list(map(str.lower, words))
    text = " ".join([*lowered, ""])
    offsets = [0, *accumulate([len(word) + 1 for word in lowered])]
    tried = 0
    for figure in compress(count(), map(_is_number, words)):
        for start in range(max(tried, figure - _REACH), figure + 1):
            if start < tried or (start < figure and lowered[start] not in _LEADS):
                continue
            tried = start + 1
            for label, pattern in _patterns():
                if match := pattern.match(text, offsets[start]):
                    end = bisect_left(offsets, match.end())
                    if _is_plain(words, (start, end, label), match):
                        yield start, end, label
                        tried = end
                        break


_is_number: Callable[[str], bool] = memoised(lambda word: word in _SPELLED or bool(_FIGURE.search(word)), 1 << 16)


def _is_plain(words: Sequence[str], value: Span, match: re.Match[str]) -> bool:
    """False where the same words may mean something else: "5 may go", "2010 marks", "ten pounds of tea"."""
    start, end, label = value
    if label == "DATE":
        month = match.groupdict().get("month") or ""
        if month.isalpha():
            is_counted = end < len(words) and words[end].lower() in (*SCALES, "%", "pct", "percent")
            may_be_verb = month in words[start:end] and (month == "may" or not match["year"])
            return not is_counted and not may_be_verb
        return not month or (int(month) <= 12 and int(match["day"]) <= 31)
    if match["low"] and start > 0 and words[start][0].isdigit() and _is_name(words[start - 1]):
        return False  # "its stake in Channel 5 to 10 pct"
    if label != "MONEY" or (match["sign"] and match["sign"] not in _DOUBTFUL):
        return True
    currency = match["sign"] or match["name"]
    if currency in ("pound", "pounds"):
        before = {word.lower() for word in words[max(0, start - 3) : start]}
        is_price = bool(match["rate"] == "share" or before & _BEFORE_PRICE)
        return is_price and list(words[end : end + 1]) != ["of"]
    if currency == "p":
        return words[start].endswith("p") and words[start] not in ("720p", "1080p")  # Those are sizes of video.
    is_doubtful = currency in _DOUBTFUL or currency.removesuffix("s") in _DOUBTFUL
    return not is_doubtful or bool(match["scale"]) or "," in match["number"]


def _is_name(word: str) -> bool:
    return word.istitle() and word not in OPENERS and not re.fullmatch(HEDGE, word.lower())


def _overlapping(spans: Sequence[Span], span: Span) -> Sequence[Span]:
    first = bisect_left(spans, span[0] + 1, key=lambda other: other[1])
    return spans[first : bisect_left(spans, span[1], key=lambda other: other[0])]


def _is_better_known(words: Sequence[str], value: Span, known: Sequence[Span]) -> bool:
    """Whether the model has seen more in these words: a name ("50 Cent"), a unit, or the year of a date."""
    start, end, label = value
    own = words[start:end]
    for first, last, other in known:
        holds_it = first <= start and end <= last
        if other not in _NUMERIC:
            is_titled = own[-1].istitle() and own[0][0].isalnum()
            if (label == "DATE" and (first < start or end < last)) or (holds_it and is_titled and label != "DATE"):
                return True
        elif holds_it and (
            label == "CARDINAL" or (label == other == "DATE" and not any(map(_YEAR.search, own)))  # "May 5 and 6, 1998"
        ):
            return True
    return False


def _widened(words: Sequence[str], value: Span, spans: Sequence[Span], found: Sequence[Span]) -> Span:
    """With the words that the model joined to it and that hold no other value: "about", "early", "Monday"."""
    start, end, label = value
    for span in _overlapping(spans, value):
        first, last, other = span
        if other not in _NUMERIC or len(_overlapping(found, span)) > 1:
            continue
        before, after = words[first:start], words[end:last]
        if label == "CARDINAL" and other in ("MONEY", "QUANTITY"):
            start, end, label = min(first, start), max(last, end), other
        elif label == other == "DATE":
            start = first if before and _is_wording(before) else start
            end = last if after and _is_wording(after) else end
        elif before and re.fullmatch(rf"(?:{HEDGE} )+", " ".join([*before, ""]).lower()):
            start = first
    return start, end, label


def _is_wording(words: Sequence[str]) -> bool:
    return any(map(str.isalpha, words)) and all(word.isalpha() or word in (",", "-", ".") for word in words)


def _rests(words: Sequence[str], span: Span, values: Sequence[Span]) -> Iterator[Span]:
    """What is left of a model's span beside the values in it, if that is still a name or a year."""
    if not values:
        yield span
        return
    first, last, label = span
    edges = [first, *(edge for start, end, _ in values for edge in (start, end)), last]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if label in _NUMERIC:
            yield from ((at, at + 1, "DATE") for at in range(start, end) if _YEAR.fullmatch(words[at]))
            continue
        capitals = [at for at in range(start, end) if words[at][0].isupper()]
        if not all(is_common_word(words[at]) for at in capitals):
            yield capitals[0], capitals[-1] + 1, label
