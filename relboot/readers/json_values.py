"""The items of a JSON array, one at a time, so that a large array needs no more memory than JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from relboot.readers.sources import LONGEST_RECORD, PIECE, InputError, Source

# NaN and Infinity are not JSON, but data frames write them for an empty cell.
DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_INK = re.compile(r"[^\s\ufeff]")
_LONGEST_TOKEN = 12  # An error this near the end of what has been read may be none.


def values_in(source: Source, pieces: Iterator[str]) -> Iterator[Any]:
    """The values that follow one another in a file. An array gives its items."""
    text = _Window(source, pieces)
    while mark := text.peek():
        if mark != "[":
            yield text.value()
            continue
        text.take()
        while text.peek() != "]":
            yield text.value()
            if text.peek() == ",":
                text.take()
            elif text.peek() != "]":
                raise text.error("expected a comma" if text.peek() else "the array is cut short")
        text.take()


class _Window:
    def __init__(self, source: Source, pieces: Iterator[str]) -> None:
        self._source = source
        self._pieces = pieces
        self._text = ""
        self._at = 0
        self._lines_before = 0

    def peek(self) -> str:
        """The next character that is no white space. Empty at the end."""
        while not (ink := _INK.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._widen():
                return ""
        self._at = ink.start()
        return ink[0]

    def take(self) -> None:
        self._at += 1

    def value(self) -> Any:
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
                may_go_on = isinstance(value, int | float) and end + _LONGEST_TOKEN > len(self._text)  # "1." or "1e"
                if not (may_go_on and self._widen()):
                    self._at = end
                    return value
            except json.JSONDecodeError as error:
                is_open = error.msg.startswith("Unterminated") or error.pos + _LONGEST_TOKEN > len(self._text)
                if len(self._text) - self._at > LONGEST_RECORD:
                    raise self.error(f"this record is longer than the limit of {LONGEST_RECORD:,} characters") from None
                if not (is_open and self._widen()):
                    self._at = error.pos
                    raise self.error(f"bad JSON: {error.msg.removesuffix(' at')}") from None
            except RecursionError:
                raise self.error("the JSON is nested too deeply") from None
            except ValueError:
                raise self.error("a number has too many digits") from None

    def error(self, cause: str) -> InputError:
        line = self._lines_before + self._text.count("\n", 0, self._at) + 1
        return InputError(f"{self._source}:{line}: {cause}; the rest of the file was not read")

    def _widen(self) -> bool:
        """To twice what is left, so that a long record is parsed only a few times. False at the end of the file."""
        parts, missing = [], max(PIECE, len(self._text) - self._at)
        while missing > 0 and (piece := next(self._pieces, "")):
            parts.append(piece)
            missing -= len(piece)
        if parts:
            self._lines_before += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + "".join(parts), 0
        return bool(parts)
