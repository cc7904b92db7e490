"""Text to tokens. A model's rules split each run between white space, once for each distinct run."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from relboot.english.lexicon import is_dotted_legal_form
from relboot.text.batch import Ints
from relboot.text.segment.marks import BULLETS, SUPERSCRIPTS

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_REMEMBERED_CHUNKS = 100_000
_LONGEST_CHUNK = 128  # spaCy strips one affix at a time, which is quadratic; longer chunks are split more simply.

_GAP = re.compile("[\x00-\x1f\x7f-\xa0\u1680\u2000-\u200b\u200e\u200f\u2028-\u202f\u205f\u2060\u3000\ufeff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ALWAYS_APART = re.compile(
    rf"""( [<>()\[\]{{}}"“”‐‑—―®™℠†‡•] | --+ | ^[{BULLETS}]
    | (?<=[\u0300-\u036f])\.$
    | (?:^|(?<=[.,'’"”%]))-(?=[^\W\d_])
    | (?<=\.),(?=[^\W\d_])  # Co.,Ltd.
    | (?<=\d[mkb]|&[A-Z])\.$  # $5m. AT&T.
    | (?<=[a-z]{{3}})\.(?=\d\d?$)  # a stop before a footnote's number
    # A raised footnote number, but not that of km².
    | (?:(?<=[^\W\d_]{{3}})|(?<=\d{{4}})|(?<=[A-Z]{{2}})|(?<=[.,;:!?])|^)[{SUPERSCRIPTS}][{SUPERSCRIPTS},⁻]*(?<!,)
    )""",
    re.VERBOSE,
)
_CONTRACTION_IN_CAPITALS = re.compile(r"([A-Z]+)(N['’]T)")
# A model's rules know these only in title case.
_SHORT_IN_CAPITALS = frozenset({"INC.", "CORP.", "CO.", "LTD.", "BROS.", "JR.", "MR.", "MRS.", "MS.", "DR.", "ST."})
_DOTTED = re.compile(r"[^\W\d_][\w./]{1,12}(?=(?:[,;:]|['’]s)?$)")
_SIMPLE_TOKEN = re.compile(r"\w+|(\W)\1*")
_UNREADABLE = "\ufffd"


def printable(text: str) -> str:
    """Of the same length, with a plain space for all white space and control characters."""
    return text if text.isprintable() else _SURROGATE.sub(_UNREADABLE, _GAP.sub(" ", text))


class Tokenizer:
    def __init__(self, nlp: "Language") -> None:
        self._nlp = nlp
        self._split_by_model = _private_tokenizer(nlp)
        self._rules = _Rules(nlp)
        self._chunks = _Chunks(self._split_chunk)

    def words(self, text: str, edges: Iterable[int] = ()) -> list[str]:
        """The tokens of a `printable` text. None reaches across an offset in `edges`."""
        if len(self._chunks) > _REMEMBERED_CHUNKS:
            self._chunks.clear()
            self._split_by_model = _private_tokenizer(self._nlp)
        words = list(chain.from_iterable(map(self._chunks.__getitem__, text.split())))
        return self._cut(text, words, set(edges)) if edges else words

    def _cut(self, text: str, words: list[str], edges: set[int]) -> list[str]:
        pieces: list[str] = []
        end = 0
        for word in words:
            start = text.index(word, end)
            end = start + len(word)
            if inside := sorted(edges.intersection(range(start + 1, end))):
                for left, right in pairwise([start, *inside, end]):
                    pieces += self._chunks[text[left:right]]
            else:
                pieces.append(word)
        return pieces

    def _split_chunk(self, chunk: str) -> tuple[str, ...]:
        if chunk.isascii() and self._rules.is_plain(chunk):
            return (chunk,)
        return tuple(word for part in _ALWAYS_APART.split(chunk) if part for word in self._split_part(part))

    def _split_part(self, part: str) -> list[str]:
        if len(part) == 1 or self._rules.is_plain(part):
            return [part]
        if contraction := _CONTRACTION_IN_CAPITALS.fullmatch(part):
            return list(contraction.groups())
        if (form := _DOTTED.match(part)) and (form[0] in _SHORT_IN_CAPITALS or is_dotted_legal_form(form[0])):
            return [form[0], *(self._split_part(part[form.end() :]) if form.end() < len(part) else ())]
        if len(part) <= _LONGEST_CHUNK:
            stem = part[:-1]
            if stem.isalnum() and self._rules.sheds_mark(part) and self._chunks[stem] == (stem,):
                return [stem, part[-1]]
            words = [token.text for token in self._split_by_model(part)]
            if "".join(words) == part:  # A custom tokenizer may rewrite its text, and offsets would be lost.
                return words
        return [match[0] for match in _SIMPLE_TOKEN.finditer(part)]


def locate(texts: Sequence[str], lengths: Ints, bounds: Ints) -> Ints:
    """Where each token starts in its `printable` text. Tokens cover all but the spaces, so their lengths tell."""
    points = np.frombuffer("".join(texts).encode("utf-32-le"), np.int32)
    starts = np.flatnonzero(points != ord(" "))[np.cumsum(lengths) - lengths]
    sizes = np.fromiter(map(len, texts), np.int64, len(texts))
    return np.asarray(starts - np.repeat(np.cumsum(sizes) - sizes, np.diff(bounds)), np.int32)


class _Chunks(dict[str, tuple[str, ...]]):
    def __init__(self, split: Callable[[str], tuple[str, ...]]) -> None:
        self._split = split

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        words = self._split(chunk)
        if len(chunk) <= _LONGEST_CHUNK:
            self[chunk] = words
        return words


class _Rules:
    """What a model's rules do with the commonest kinds of chunk. Asking them is much cheaper than making a Doc."""

    def __init__(self, nlp: "Language") -> None:
        from spacy.tokenizer import Tokenizer as RuleTokenizer

        rules: Any = nlp.tokenizer
        self._are_known = rules.__class__ == RuleTokenizer
        if self._are_known:
            self._special, self._is_whole = rules.rules or {}, rules.token_match or _nothing
            self._prefix, self._suffix = rules.prefix_search or _nothing, rules.suffix_search or _nothing
            self._infixes = rules.infix_finditer or _nothing

    def is_plain(self, word: str) -> bool:
        """Whether none of them splits it."""
        if not self._are_known or len(word) > _LONGEST_CHUNK or not word.isalnum() or word in self._special:
            return False
        return not (self._prefix(word) or self._suffix(word) or any(self._infixes(word)))

    def sheds_mark(self, chunk: str) -> bool:
        """Whether their first step is to take off its last character, a mark."""
        if not self._are_known or chunk[-1].isalnum() or chunk in self._special or self._is_whole(chunk):
            return False
        suffix = self._suffix(chunk)
        return bool(suffix and suffix.span() == (len(chunk) - 1, len(chunk)) and not self._prefix(chunk))


def _nothing(_: str) -> Any:
    return ()


def _private_tokenizer(nlp: "Language") -> Callable[[str], "Doc"]:
    """The model's rules over a vocabulary that computes nothing for a word and can be thrown away."""
    from spacy.tokenizer import Tokenizer as RuleTokenizer
    from spacy.vocab import Vocab

    rules: Any = nlp.tokenizer
    if rules.__class__ != RuleTokenizer:
        return nlp.make_doc
    tokenizer: Callable[[str], Doc] = RuleTokenizer(
        Vocab(),
        rules.rules,
        rules.prefix_search,
        rules.suffix_search,
        rules.infix_finditer,
        rules.token_match,
        rules.url_match,
        rules.faster_heuristics,
    )
    return tokenizer
