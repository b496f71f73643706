"""Common Crawl's WET files: the text of each page, with its WARC headers as fields."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO

from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader

from pwsd.formats.readers.base import MAX_SET_ASIDE_BYTES, Block, Reject, Row, Source, table_blocks
from pwsd.formats.readers.base import parse_table as parse
from pwsd.formats.readers.decoding import fault_of

__all__ = ["blocks", "parse"]

_NAMED = {
    "id": "WARC-Record-ID",
    "url": "WARC-Target-URI",
    "date": "WARC-Date",
    "language": "WARC-Identified-Content-Language",
}
_MOST_HEADER_BYTES = 1 << 20


def blocks(stream: BinaryIO, source: Source) -> Iterator[Block]:
    return table_blocks(source.schema([*_NAMED, "warc_headers"]), _entries(stream, source))


def _entries(stream: BinaryIO, source: Source) -> Iterator[Row | Reject | None]:
    """Warcio's own iterator would pass over a record that is cut short, and read a line of any length."""
    line, loader = 1, ArcWarcRecordLoader(arc2warc=False)
    while head := _read_head(stream):
        line += head.count(b"\n", 0, len(head) - len(head := head.lstrip()))
        if not head:
            continue
        try:
            headers = loader.parse_record_stream(io.BytesIO(head), None, "warc", no_record_parse=True).rec_headers
            length = int(headers.get_header("Content-Length", "none"))
        except ArchiveLoadFailed, ValueError:
            length = -1
        if length > MAX_SET_ASIDE_BYTES:
            raise source.endless_record(line)
        content = stream.read(max(length, 0))
        if len(content) != length or not head.endswith((b"\n\r\n", b"\n\n")):
            raise source.error(line, "the WARC record is truncated or damaged; download the file again")
        yield _entry(line, headers, head, content, source)
        line += head.count(b"\n") + content.count(b"\n")


def _read_head(stream: BinaryIO) -> bytes:
    """Read through the first empty line."""
    lines, room = [], _MOST_HEADER_BYTES
    while (line := stream.readline(room)).strip():
        lines.append(line)
        room -= len(line)
    return b"".join(lines) + line


def _entry(line: int, headers: Any, head: bytes, content: bytes, source: Source) -> Row | Reject | None:
    kind = headers.get_header("WARC-Type")
    if kind == "response":
        raise source.error(
            line, "this is a WARC file of whole responses; give the crawl's WET file, which has the text"
        )
    if kind != "conversion":
        return None
    if reason := fault_of(content, source):
        return Reject(line, reason, head + content + b"\r\n\r\n")
    cells = [*map(headers.get_header, _NAMED.values()), head.decode(errors="replace").rstrip(), content.decode()]
    return Row(line, len(head) + len(content), cells)
