"""Lines being written. Whatever the layout does, a comment lands where the parser gives it back to its node."""

import re
from collections.abc import Iterable

from relboot.syntax import ast

WIDTH = 100
INDENT = 2


class Page:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._line = ""
        self._indent = 0
        self._line_has_holder = False
        self._announced = False
        self._trailing: str | None = None

    @property
    def owes_comment(self) -> bool:
        """Whether the line must end before another node is written."""
        return self._trailing is not None

    def fits(self, text: str) -> bool:
        # Two columns are kept for the punctuation that may follow.
        return not self.owes_comment and len(self._line) + len(text) <= WIDTH - 2

    def write(self, text: str) -> None:
        self._line += text

    def announce(self, node: ast.Commented) -> None:
        """Writes the comments above the next node, which may itself start on a later line."""
        above = [] if self._announced else [line for line in node.comments if line is not None]
        if self.owes_comment or (above and self._line_has_holder):
            self.new_line(self._indent)
        self.write_above(above)
        self._announced = True

    def write_holder(self, node: ast.Commented, text: str) -> None:
        self.announce(node)
        self._line += text
        self._line_has_holder, self._announced, self._trailing = True, False, node.trailing

    def write_above(self, comments: Iterable[str | None]) -> None:
        """On lines of their own, before the line being written."""
        for comment in comments:
            if comment is None:
                self._lines += [""] if self._lines and self._lines[-1] else []
            else:
                self._lines += [" " * self._indent + _comment(line) for line in re.split(r"\r\n?|\n", comment)]

    def new_line(self, indent: int, trailing: str | None = None) -> None:
        trailing = self._trailing if trailing is None else trailing
        if self._line.strip():
            self._lines.append(self._line.rstrip() + ("" if trailing is None else f"  {_comment(trailing)}"))
        self._line, self._indent, self._line_has_holder, self._trailing = " " * indent, indent, False, None

    def text(self) -> str:
        self.new_line(0)
        return "\n".join(self._lines).rstrip("\n") + "\n" if self._lines else ""


def _comment(text: str) -> str:
    plain = re.sub("[\r\n\0\ud800-\udfff]", " ", text)
    return f"//{'' if re.match('/+( |$)', plain) else ' '}{plain}".rstrip()
