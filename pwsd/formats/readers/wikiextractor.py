"""WikiExtractor's `<doc>` output. It looks like XML but need not be well formed. With --json it writes JSON Lines."""

import html
import re
from collections.abc import Iterator
from typing import BinaryIO

from pwsd.formats.readers.base import MAX_SET_ASIDE_BYTES, Block, Reject, Row, Source, table_blocks
from pwsd.formats.readers.base import parse_table as parse
from pwsd.formats.readers.decoding import fault_of, line_blocks, rejected

__all__ = ["blocks", "parse"]

_ATTRIBUTES = ("id", "url", "title")
_OPENING = b"\n<doc "
_DOCUMENT = re.compile(r"<doc (.*)>[ \t\r]*\n((?s:.*))^</doc>\s*", re.MULTILINE)
_ESCAPE = re.compile("&(?:amp|lt|gt|quot|#x27);")
_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?= \w+="|$)')  # A title may hold bare quotes.


def blocks(stream: BinaryIO, source: Source) -> Iterator[Block]:
    rows = (_row(line, data, source) for line, data in _documents(stream, source) if data.strip())
    return table_blocks(source.schema(_ATTRIBUTES), rows)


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
        return rejected(line, 0, reason or "the text does not stand between <doc ...> and </doc> lines", data, source)
    attributes = {name: _unescaped(value) for name, value in _ATTRIBUTE.findall(document[1][:4096])}
    return Row(line, len(data), [*map(attributes.get, _ATTRIBUTES), _unescaped(document[2].strip("\r\n"))])


def _unescaped(text: str) -> str:
    """Older versions escape nothing, so only what WikiExtractor itself writes counts as an escape."""
    return _ESCAPE.sub(lambda escape: html.unescape(escape[0]), text)
