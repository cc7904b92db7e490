"""Numbers in figures or words, with their scale.

The patterns of this package read lower-case text, as it is written or with a space between all tokens.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from text_to_num import text2num

from relboot.english.word_lists import word_list, word_rows


def any_of(phrases: Iterable[str]) -> str:
    """The longest comes first. Beside a mark, a space may come or go."""
    ordered = sorted({phrase.lower() for phrase in phrases}, key=lambda phrase: (-len(phrase), phrase))
    by_first: dict[str, list[str]] = defaultdict(list)  # `re` tries alternatives one by one.
    for phrase in ordered:
        first = re.escape(phrase.lstrip()[0])
        by_first[first].append(" ?".join(map(re.escape, re.findall(r"\w+|\S", phrase))).removeprefix(first))
    groups = (f"{first}(?:{'|'.join(rests)})" for first, rests in by_first.items())
    return f"(?:(?=[{''.join(by_first)}])(?:{'|'.join(groups)}))"


def _factors(name: str) -> dict[str, int]:
    return {word: int(factor) for factor, *words in word_rows(name) for word in words}


NUMBER_WORDS = word_list("values/number_words")
SCALES = _factors("values/scales")
_ALL_SCALES = SCALES | _factors("values/money_scales")

WORD_END = r"(?![^\W\d_])"
GAP = r"(?: ?- ?| )?"  # "$1.2-billion", "5bn"
SCALE = rf"(?:{GAP}{any_of(SCALES)}{WORD_END})"
MONEY_SCALE = rf"(?:{GAP}{any_of(_ALL_SCALES)}{WORD_END})"

# Every repeat has a limit, so that a table of figures takes linear time.
_DECIMAL_COMMA = r"\d{1,3}(?:\.\d{3}){1,5},\d\d?|\d{1,3}(?:\.\d{3}){2,5}|\d{1,9},\d\d?(?![\d,])"
_WHOLE = r"\d{1,3}(?:,\d\d){0,5}(?:,\d{3}){1,5}|\d{1,3}(?: \d{3}){1,4}|\d{1,18}"
_FIGURE = rf"(?:{_DECIMAL_COMMA}|(?:{_WHOLE})(?:\.\d{{1,18}})?|\.\d{{1,18}})(?!\d)"
_PART = r"(?:(?<!\d)\d\d?[/⁄][1-9]\d?(?![\d/])|[¼-¾⅐-⅞])"
_WORD = any_of(NUMBER_WORDS) + WORD_END
_SPELLED = rf"{_WORD}(?:(?: ?- ?| |(?: (?:million|billion)| (?:hundred|thousand)(?: and)?){{1,2}} ){_WORD}){{0,12}}"
_ARTICLE = r"(?:half an?|(?:a )?quarter of a|a hundred and " + _SPELLED + rf"|a(?={SCALE}))"
UNSCALED = rf"(?:{_PART}|{_FIGURE}(?:{GAP}{_PART})?|{_SPELLED}(?: point(?: {_WORD}){{1,4}}| and a half)?|{_ARTICLE})"
NUMBER = rf"{UNSCALED}{SCALE}{{0,3}}"

_SHARES = {"a": Fraction(1), "half a": Fraction(1, 2), "quarter of a": Fraction(1, 4)}


def number(text: str) -> Fraction | None:
    """What a match of `NUMBER` comes to, exactly. None for words that make no one number: "two five"."""
    try:
        return _number(text)
    except ValueError:
        return None


def _number(text: str) -> Fraction:
    scaled = re.fullmatch(r"(.+?)[ -]*(?<![a-z])([a-z]+)", text)
    if scaled and scaled[2] in _ALL_SCALES:
        factor = _ALL_SCALES[scaled[2]]
        # In "two million five hundred thousand" the last scale does not reach past a greater one.
        if larger := next((word for word in scaled[1].split()[::-1] if SCALES.get(word, 0) > factor), None):
            head, _, tail = text.rpartition(f"{larger} ")
            return _number(head + larger) + _number(tail.removeprefix("and "))
        return _number(scaled[1]) * factor
    return _spelled(text) if text[0].isalpha() else _figure(text)


def _spelled(text: str) -> Fraction:
    if share := _SHARES.get(text) or _SHARES.get(text.removeprefix("a ")):
        return share
    if text.endswith(" and a half"):
        return _spelled(text.removesuffix(" and a half")) + Fraction(1, 2)
    whole, _, decimals = re.sub(" ?- ?", " ", re.sub("^a ", "one ", text)).partition(" point ")
    return Fraction(f"{text2num(whole, 'en')}.{''.join(str(text2num(word, 'en')) for word in decimals.split())}0")


def _figure(text: str) -> Fraction:
    if part := re.search(_PART + "$", text):
        whole = text[: part.start()].rstrip(" -")
        return Fraction(unicodedata.normalize("NFKC", part[0]).replace("⁄", "/")) + (_figure(whole) if whole else 0)
    if re.fullmatch(_DECIMAL_COMMA, text):
        return Fraction(text.replace(".", "").replace(",", "."))
    return Fraction(text.replace(",", "").replace(" ", ""))
