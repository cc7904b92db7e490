"""Our spans, findings and offers in the terms of the protocol."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from relboot.diagnostics import Diagnostic, Note, Source, Span
from relboot.workbench.lsp.completion import Kind, Offer

_ITEM_KINDS: dict[Kind, types.CompletionItemKind] = {
    "keyword": types.CompletionItemKind.Keyword,
    "list": types.CompletionItemKind.Constant,
    "macro": types.CompletionItemKind.Function,
    "relation": types.CompletionItemKind.Struct,
    "argument": types.CompletionItemKind.Field,
    "variable": types.CompletionItemKind.Variable,
    "type": types.CompletionItemKind.Class,
    "role": types.CompletionItemKind.Property,
}
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_NEEDLESS = ("unused-list", "unused-variable", "redundant-rule")
_TOP = types.Range(types.Position(0, 0), types.Position(1, 0))


class Translator:
    """Columns count the units that the client asked for. `uris` are those of the open files, as it spells them."""

    def __init__(self, codec: PositionCodec, uris: Mapping[Path, str]) -> None:
        self._codec = codec
        self._uris = uris

    def offset(self, source: Source, position: types.Position) -> int:
        lines = source.text.split("\n")
        if position.line >= len(lines):
            return len(source.text)
        offset, units = sum(len(line) + 1 for line in lines[: position.line]), 0
        for char in lines[position.line]:
            units += self._codec.client_num_units(char)
            if units > position.character:
                break
            offset += 1
        return offset

    def range(self, span: Span) -> types.Range:
        return types.Range(self._position(span.source, span.start), self._position(span.source, span.end))

    def location(self, span: Span) -> types.Location:
        path = span.source.path or Path(span.source.name)
        return types.Location(self._uris.get(path) or from_fs_path(str(path)), self.range(span))

    def items(self, word: Span, offers: Iterable[Offer]) -> list[types.CompletionItem]:
        replaced = self.range(word)
        return [
            types.CompletionItem(text, kind=_ITEM_KINDS[kind], detail=detail, text_edit=types.TextEdit(replaced, text))
            for text, kind, detail in offers
        ]

    def diagnostics(self, findings: Iterable[Diagnostic], path: Path) -> Iterator[types.Diagnostic]:
        """Those that point at this file, by their place or by a note. An error in an import shows at its top."""
        for finding in findings:
            places = [Note("it is here", finding.span), *finding.notes]
            here = next((place for place in places if place.span.source.path == path), None)
            if here is None and finding.severity != "error":
                continue
            lead = "" if here else f"in {finding.span}: "
            yield types.Diagnostic(
                self.range(here.span) if here else _TOP,
                lead + finding.message + (f"\n{finding.mend}" if finding.mend else ""),
                _SEVERITIES[finding.severity],
                finding.code,
                source="relc",
                tags=[types.DiagnosticTag.Unnecessary] if finding.code in _NEEDLESS else None,
                related_information=[
                    types.DiagnosticRelatedInformation(self.location(note.span), note.message)
                    for note in (finding.notes if here is places[0] else places)
                ],
            )

    def _position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset)
        return types.Position(line - 1, self._codec.client_num_units(source.text[offset - column + 1 : offset]))
