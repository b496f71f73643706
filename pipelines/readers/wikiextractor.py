"""WikiExtractor's `<doc>` output. It looks like XML but is not escaped as such. With --json it writes JSON Lines."""

import html
import re
from collections.abc import Iterator
from typing import BinaryIO

import pyarrow as pa

from .base import MAX_SET_ASIDE_BYTES, Block, Reject, Row, Source, table_blocks
from .base import parse_table as parse
from .decoding import fault_of, line_blocks, rejected

__all__ = ["blocks", "parse"]

_ATTRIBUTES = ("id", "url", "title")
_OPENING = b"\n<doc "
_DOCUMENT = re.compile(r"<doc (.*)>[ \t\r]*\n((?s:.*))^</doc>\s*", re.MULTILINE)
_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?= \w+="|$)')  # A title may hold bare quotes.


def blocks(stream: BinaryIO, source: Source) -> Iterator[Block]:
    schema = pa.schema([(name, pa.string()) for name in (*_ATTRIBUTES, source.options.text_field)])
    return table_blocks(schema, (_row(line, data, source) for line, data in _documents(stream, source) if data.strip()))


def _documents(stream: BinaryIO, source: Source) -> Iterator[tuple[int, bytes]]:
    """Yield all that stands from one opening line to the next."""
    line, waiting = 1, b""
    for _, data in line_blocks(stream, source, 1):
        start, searched = 0, max(len(waiting) - 1, 0)
        waiting += data
        while end := waiting.find(_OPENING, max(start, searched)) + 1:
            yield line, waiting[start:end]
            line, start = line + waiting.count(b"\n", start, end), end
        if len(waiting := waiting[start:]) > MAX_SET_ASIDE_BYTES:
            raise source.endless_record(line)
    yield line, waiting


def _row(line: int, data: bytes, source: Source) -> Row | Reject:
    reason = fault_of(data, source)
    if reason or not (document := _DOCUMENT.fullmatch(data.decode())):
        return rejected(line, reason or "the text does not stand between <doc ...> and </doc> lines", data, source)
    attributes = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(document[1][:4096])}
    return Row(line, len(data), [*map(attributes.get, _ATTRIBUTES), document[2].strip("\r\n")])
