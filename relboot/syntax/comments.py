"""Gives each comment to a node, so that the printer can put it back."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from relboot.diagnostics import Span
from relboot.syntax import ast
from relboot.syntax.builder import Lexeme

Lines = tuple[str | None, ...]


def attach(statements: Sequence[ast.Statement], comments: Sequence[Lexeme]) -> Lines:
    """Completes freshly parsed statements. Gives the comments that follow the last."""
    starts = [statement.span.start for statement in statements]
    above: list[list[Lexeme]] = [[] for _ in range(len(statements) + 1)]
    inside: list[list[Lexeme]] = [[] for _ in statements]
    for comment in comments:
        following = bisect_right(starts, comment.span.start)
        if following and comment.span.start < statements[following - 1].span.end:
            inside[following - 1].append(comment)
        elif following and _breaks_before(comment.span) == 0:
            _set(statements[following - 1], "trailing", _text(comment))
        else:
            above[following].append(comment)
    for statement, before, within in zip(statements, above, inside, strict=False):
        lines = _lines(before, statement.span)
        spaced = lines[:1] == (None,)
        _set(statement, "spaced", spaced)
        _set(statement, "comments", lines[spaced:])
        if within:
            _attach_inside(statement, within)
    return _lines(above[-1], None)


def holders(node: ast.Node) -> Iterator[ast.Commented]:
    """The parts below a node that can carry comments. Each is printed on one line."""
    for child in ast.children(node):
        if isinstance(child, ast.Commented):
            yield child
        else:
            yield from holders(child)


def _attach_inside(statement: ast.Statement, comments: Sequence[Lexeme]) -> None:
    heading = statement.target if isinstance(statement, ast.BaseRule) else None
    parts = [part for part in holders(statement) if part is not heading]
    starts = [part.span.start for part in parts]
    above: dict[int, list[str]] = {}
    for comment in comments:
        following = bisect_right(starts, comment.span.start)
        ends_line = following and following not in above and _breaks_before(comment.span) == 0
        if ends_line and parts[following - 1].trailing is None:
            _set(parts[following - 1], "trailing", _text(comment))
        else:
            above.setdefault(following, []).append(_text(comment))
    _set(statement, "closing", tuple(above.pop(len(parts), ())))
    for index, lines in above.items():
        _set(parts[index], "comments", tuple(lines))


def _lines(comments: Sequence[Lexeme], following: Span | None) -> Lines:
    lines: list[str | None] = []
    for comment in comments:
        lines += [None, _text(comment)] if _breaks_before(comment.span) > 1 else [_text(comment)]
    return (*lines, None) if following and _breaks_before(following) > 1 else tuple(lines)


def _breaks_before(span: Span) -> int:
    text, start = span.source.text, span.start
    while start and text[start - 1].isspace():
        start -= 1
    return text.count("\n", start, span.start)


def _text(comment: Lexeme) -> str:
    return comment.text[2:].removeprefix(" ").rstrip()


def _set(node: ast.Node, name: str, value: object) -> None:
    # Nobody else has seen the node yet, and rebuilding the tree around it would cost more than parsing did.
    object.__setattr__(node, name, value)
