"""The `.relc` file: a header, then zlib-compressed MessagePack of the rules in normal form.

It holds no tables. The kernels trust theirs blindly, so they are made as the file loads, from rules that were checked.
Format 1 is format 2 with tables, which are passed over.
"""

import hashlib
import struct
import zlib
from pathlib import Path
from typing import Any

import msgspec

from relboot.compiler import table_cache
from relboot.compiler.lower.lowering import lower
from relboot.compiler.normal import RuleSet, Terms
from relboot.compiler.tables import Program
from relboot.compiler.validation import check_rule_set
from relboot.english.spelling import term
from relboot.support.collector import collector_paused
from relboot.support.errors import RelbootError
from relboot.support.files import write_atomically
from relboot.support.numbering import Numbering

FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 1 << 30
_MAGIC = b"\x89RELC\r\n\x1a"
_HEADER = struct.Struct("<8sIQ32s")  # magic, version, length and SHA-256 of the rest


class _Body(msgspec.Struct):
    word_lists: list[list[str]]
    rule_set: msgspec.Raw


@collector_paused()
def encode(program: Program) -> bytes:
    word_lists = Numbering[frozenset[str]]()

    def numbered(value: object) -> object:
        if isinstance(value, Terms):
            return word_lists[value]
        if isinstance(value, msgspec.Struct):
            return type(value)(*map(numbered, msgspec.structs.astuple(value)))
        return tuple(map(numbered, value)) if isinstance(value, tuple) else value

    rule_set = msgspec.Raw(msgspec.msgpack.encode(numbered(program.rule_set)))
    body = zlib.compress(msgspec.msgpack.encode(_Body([*map(sorted, word_lists)], rule_set)))
    return _HEADER.pack(_MAGIC, FORMAT_VERSION, len(body), hashlib.sha256(body).digest()) + body


def save(program: Program, path: Path) -> None:
    write_atomically(path, encode(program))


def load(path: Path) -> Program:
    data = path.read_bytes()
    rule_set = _read(data, path)
    if (tables := table_cache.recall(data)) is None:
        tables = lower(_checked(rule_set, path)).tables
        table_cache.remember(data, tables)
    return Program(rule_set, tables)


def load_rules(path: Path) -> RuleSet:
    return _checked(_read(path.read_bytes(), path), path)


@collector_paused()
def _checked(rule_set: RuleSet, path: Path) -> RuleSet:
    try:
        check_rule_set(rule_set)
    except RelbootError as error:
        raise RelbootError(f"{path}: damaged ({error}); compile it again") from None
    return rule_set


def _read(data: bytes, path: Path) -> RuleSet:
    if not data or not _MAGIC.startswith(data[: len(_MAGIC)]):
        raise RelbootError(f"{path}: not a compiled rule file; `relc compile` makes one from .rspec files")
    if len(data) < _HEADER.size:
        raise RelbootError(f"{path}: truncated at byte {len(data)}, inside its header; compile it again")
    _, version, length, digest = _HEADER.unpack_from(data)
    body = data[_HEADER.size :]
    if version > FORMAT_VERSION:
        raise RelbootError(f"{path}: has format {version}, and this relboot reads up to {FORMAT_VERSION}; upgrade it")
    if len(body) < length:
        raise RelbootError(f"{path}: truncated at byte {len(data)} of {_HEADER.size + length}; compile it again")
    if version < 1 or len(body) > length or hashlib.sha256(body).digest() != digest:
        raise RelbootError(f"{path}: damaged, its checksum does not match; compile it again")
    try:
        return _decode(zlib.decompressobj().decompress(body, MAX_UNPACKED_BYTES))
    except (zlib.error, msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise RelbootError(f"{path}: damaged ({error}); compile it again") from error


@collector_paused()
def _decode(data: bytes) -> RuleSet:
    body = msgspec.msgpack.decode(data, type=_Body)
    # The release that wrote the file may have spelt a term in another way.
    word_lists = dict(enumerate(Terms(filter(None, map(term, words))) for words in body.word_lists))

    def listed(kind: type, number: Any) -> Terms:
        if number not in word_lists:
            raise ValueError("unknown word list")
        return word_lists[number]

    return msgspec.msgpack.decode(body.rule_set, type=RuleSet, dec_hook=listed)
