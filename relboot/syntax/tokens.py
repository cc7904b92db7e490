"""Cuts source text into the grammar's terminals. It never fails: what fits no terminal is a STRAY token."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cache

from lark import Lark, Token
from lark.lexer import Lexer, PatternStr

from relboot.diagnostics import Source, Span
from relboot.support.files import shipped
from relboot.syntax.builder import NO_CAPTURE_NAMES, Builder, Lexeme

PATTERN_KEYWORDS = {"_", "ahead", "behind", "never", "file"}
_IN_A_PATH = {"STRING", "NAME", "VBAR", "MORETHAN", "TILDE", "STAR", "PLUS", "QUESTION"}


class _NoLexer(Lexer):
    """`scan` feeds the parser. Lark's own lexer would compare all terminals at every start."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, *_: object) -> Iterator[Token]:
        return iter(())


def load_grammar(strict: bool = False) -> Lark:
    text = (shipped("grammar") / "rspec.lark").read_text(encoding="utf-8")
    starts = ["statement", "query", "signature"]
    return Lark(
        text, parser="lalr", lexer="basic" if strict else _NoLexer, start=starts, transformer=Builder(), strict=strict
    )


@cache
def grammar() -> Lark:
    return load_grammar()


@cache
def spellings() -> dict[str, str]:
    """The terminals that are fixed text, by name."""
    return {each.name: each.pattern.value for each in grammar().terminals if isinstance(each.pattern, PatternStr)}


@cache
def keywords() -> dict[str, str]:
    """The names of the terminals that look like a NAME, by their text."""
    return {text: name for name, text in spellings().items() if text.isidentifier()}


@cache
def _scanner() -> re.Pattern[str]:
    terminals = [each for each in grammar().terminals if each.name not in keywords().values()]
    terminals.sort(key=lambda each: (-each.priority, -each.pattern.max_width))
    known = "|".join(f"(?P<{each.name}>{each.pattern.to_regexp()})" for each in terminals)
    return re.compile(f'{known}|(?P<STRAY>["“/].*|.)')


def scan(source: Source) -> Iterator[Lexeme]:
    for found in _scanner().finditer(source.text):
        if found.lastgroup != "SPACE":
            yield Lexeme.at(Span(source, *found.span()), found.lastgroup or "", found[0])


def terminal(lexemes: Sequence[Lexeme], index: int, acceptable: Container[str]) -> str:
    """What a lexeme is to a parser that could now take one of `acceptable`."""
    kind, text = lexemes[index].kind, lexemes[index].text
    if kind == "NAME" and (keyword := keywords().get(text)) and keyword in acceptable:
        return kind if _text_at(lexemes, index + 1) == "==>" else keyword
    if kind == "EOF":
        return "$END"
    if kind == "LBRACE" and "ROLES_OPEN" in acceptable and _starts_role(lexemes, index + 1):
        return "ROLES_OPEN"
    return kind


def _starts_role(lexemes: Sequence[Lexeme], index: int) -> bool:
    first = index = index + (_text_at(lexemes, index) == "!")
    while index < len(lexemes) and lexemes[index].kind in _IN_A_PATH:
        if lexemes[index].kind in ("NAME", "TILDE"):
            return lexemes[index].text not in PATTERN_KEYWORDS
        index += 1
    # Only strings so far: `"nmod:poss": node` is a role, and `"move":verb` a capture.
    after = _text_at(lexemes, index + 1)
    names_file = after == "file" and any(":" in label.text for label in lexemes[first:index])
    return _text_at(lexemes, index) == ":" and (names_file or after in NO_CAPTURE_NAMES or not after.isidentifier())


def _text_at(lexemes: Sequence[Lexeme], index: int) -> str:
    return lexemes[index].text if index < len(lexemes) else ""
