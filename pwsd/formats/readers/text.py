"""Plain text: a record is a line, and a block of lines is read as one text. A document is one block."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from pwsd.errors import InputError
from pwsd.formats.batch import Batch
from pwsd.formats.markups import MAX_DOCUMENT_BYTES, NONE, TOO_LARGE_TO_PARSE, markup_of
from pwsd.formats.readers.base import MAX_RECORD_BYTES, Block, Records, Reject, Source
from pwsd.formats.readers.decoding import fault_of, is_utf8, line_blocks, rejected
from pwsd.kernels.strings import Strings


def blocks(stream: BinaryIO, source: Source, line: int = 1) -> Iterator[Block]:
    cut = line_blocks(stream, source, line, paragraphs=source.options.wrapped)
    for lines, data in cut if markup_of(source.path, source.options.markup) == NONE else _joined(cut, source):
        rejects: list[Reject] = []
        if len(data) > MAX_RECORD_BYTES or not is_utf8(data):
            kept: list[bytes] = []
            for number, record in enumerate(io.BytesIO(data), lines.start):
                if reason := fault_of(record, source):
                    rejects.append(rejected(number, len(kept) - len(rejects), reason, record, source))
                    # An empty line keeps the later ones in place, and keeps its neighbours apart.
                    kept.append(b"\r\n" if record.endswith(b"\r\n") else b"\n")
                else:
                    kept.append(record)
            data = b"".join(kept)
        yield Block(data, lines, rejects=rejects)


def parse(block: Block, source: Source) -> Records:
    texts, options = Strings.of_bytes([block.context + block.content]), source.options
    batch = Batch(texts, options.wrapped, len(block.context), markup_of(source.path, options.markup))
    return Records(batch, len(block.lines) - len(block.rejects), None, block.rejects)


def _joined(cut: Iterator[tuple[range, bytes]], source: Source) -> Iterator[tuple[range, bytes]]:
    whole, count = b"", 0
    for lines, data in cut:
        whole, count = whole + data, count + len(lines)
        if len(whole) > MAX_DOCUMENT_BYTES:
            raise InputError(f"{source.path} {TOO_LARGE_TO_PARSE}.")
    if whole:
        yield range(1, count + 1), whole
