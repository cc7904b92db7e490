"""Translates Python's regex syntax to RE2's, which matches in linear time.

Python's own parser reads the regex, and Python's own matcher says which characters each class holds. RE2 is given
explicit ranges, so `\\w`, `\\d`, `\\s` and `(?i)` mean just what they mean in Python.
"""

import re
import sys
import warnings
from array import array
from collections.abc import Callable
from functools import cache, lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any

import re2

MAX_LENGTH = 20_000
MAX_REPEAT = 1000

# Inclusive ranges of code points, in order.
Ranges = tuple[tuple[int, int], ...]

_CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "SPACE": r"\s", "NOT_SPACE": r"\S", "WORD": r"\w", "NOT_WORD": r"\W"}
_REFUSED = {
    "GROUPREF": "a back-reference",
    "GROUPREF_EXISTS": "a back-reference",
    "ASSERT": "look-around",
    "ASSERT_NOT": "look-around",
    "FAILURE": "look-around",
    "ATOMIC_GROUP": "an atomic group",
    "POSSESSIVE_REPEAT": "a possessive repeat",
}
_CHARACTER_FLAGS = re.IGNORECASE | re.ASCII | re.DOTALL


class RegexError(Exception):
    def __init__(self, message: str, mend: str | None = None) -> None:
        self.message, self.mend = message, mend


@lru_cache(maxsize=4096)
def to_re2(pattern: str) -> str:
    translated = rewrite(pattern, _re2_class)
    options = re2.Options()
    options.log_errors = False
    try:
        re2.compile(translated, options)
    except re2.error as error:
        raise RegexError("this regex is too large", "use smaller repeats, or `+` and `*`") from error
    return translated


def rewrite(pattern: str, write_class: Callable[[Ranges], str]) -> str:
    """The regex without flags or captures, and with each set of characters as `write_class` spells it."""
    if len(pattern) > MAX_LENGTH:
        raise RegexError(f"this regex is longer than {MAX_LENGTH:,} characters", "put words in a word list")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            tree = _parser.parse(pattern)
        return _Writer(write_class).series(tree, tree.state.flags)
    except FutureWarning as error:
        mend = "escape `[`, `--`, `&&`, `~~` and `||` inside a class; there are no POSIX classes"
        raise RegexError(f"faulty regex: {str(error).lower()}", mend) from error
    except (re.error, OverflowError, ValueError, DeprecationWarning) as error:
        raise RegexError(f"faulty regex: {error}") from error
    except RecursionError as error:
        raise RegexError("this regex is nested too deeply") from error


class _Writer:
    def __init__(self, write_class: Callable[[Ranges], str]) -> None:
        self._write_class = write_class

    def series(self, items: Any, flags: int) -> str:
        return "".join([self._item(str(kind), value, flags) for kind, value in items])

    def _item(self, kind: str, value: Any, flags: int) -> str:
        match kind:
            case "LITERAL" | "NOT_LITERAL" | "ANY" | "IN":
                return self._write_class(_members(kind, value, flags))
            case "BRANCH":
                return f"(?:{'|'.join([self.series(branch, flags) for branch in value[1]])})"
            case "SUBPATTERN":
                _, added, removed, items = value
                return self.series(items, (flags | added) & ~removed & ~(re.ASCII if added & re.UNICODE else 0))
            case "MAX_REPEAT" | "MIN_REPEAT":
                return f"(?:{self.series(value[2], flags)}){_bounds(value[0], value[1])}"
            case "AT":
                return _assertion(str(value), flags)
        mend = "test the context with `ahead { }` or `behind { }`, or combine tests: `[/a/, !/b/]`"
        raise RegexError(f"a regex cannot hold {_REFUSED.get(kind, kind)}", mend if "ASSERT" in kind else None)


def _bounds(least: int, most: int) -> str:
    endless = most == _parser.MAXREPEAT
    if max(least, 0 if endless else most) > MAX_REPEAT:
        raise RegexError(f"a regex may repeat at most {MAX_REPEAT:,} times", "use `+` or `*`")
    return f"{{{least},{'' if endless else most}}}"


def _assertion(kind: str, flags: int) -> str:
    if "BOUNDARY" in kind:
        mend = r"a regex matches the whole unit; for a word inside one, write `(.*\W)?word(\W.*)?`"
        raise RegexError(r"a regex cannot hold `\b` or `\B` here", mend)
    if flags & re.MULTILINE and "STRING" not in kind:
        return "(?m:^)" if "BEGINNING" in kind else "(?m:$)"
    return r"\A" if "BEGINNING" in kind else r"\z"


def _members(kind: str, value: Any, flags: int) -> Ranges:
    flags &= _CHARACTER_FLAGS
    if kind == "ANY":
        return _scan(".", flags)
    if kind == "LITERAL" and not (flags & re.IGNORECASE and chr(value).swapcase() != chr(value)):
        return ((value, value),)
    parts = value if kind == "IN" else [*([("NEGATE", None)] if kind == "NOT_LITERAL" else []), ("LITERAL", value)]
    if not flags & re.IGNORECASE and all(str(part) in ("LITERAL", "RANGE") for part, _ in parts):
        return tuple(sorted(bounds if str(part) == "RANGE" else (bounds, bounds) for part, bounds in parts))
    return _scan(f"[{''.join(_class_part(str(part), bounds) for part, bounds in parts)}]", flags)


def _class_part(kind: str, value: Any) -> str:
    if kind == "CATEGORY":
        return _CATEGORIES[str(value).removeprefix("CATEGORY_")]
    if kind == "NEGATE":
        return "^"
    return "-".join(f"\\U{point:08x}" for point in (value if kind == "RANGE" else [value]))


@lru_cache(maxsize=1024)
def _scan(one_character: str, flags: int) -> Ranges:
    return tuple((run.start(), run.end() - 1) for run in re.finditer(f"{one_character}+", _all_characters(), flags))


@cache
def _all_characters() -> str:
    return array("I", range(sys.maxunicode + 1)).tobytes().decode(f"utf-32-{sys.byteorder[0]}e", "surrogatepass")


@lru_cache(maxsize=1024)
def _re2_class(ranges: Ranges) -> str:
    def spell(point: int) -> str:
        return chr(point) if chr(point).isalnum() else f"\\x{{{point:x}}}"

    if not ranges:
        return r"[^\x{0}-\x{10ffff}]"
    spelt = "".join(spell(low) if low == high else f"{spell(low)}-{spell(high)}" for low, high in ranges)
    return spelt if len(spelt) == 1 else f"[{spelt}]"
