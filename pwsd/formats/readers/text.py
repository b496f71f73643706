"""Plain text: a record is a line, and a block of lines is read as one text."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from pwsd.formats.batch import Batch
from pwsd.formats.readers.base import MAX_RECORD_BYTES, Block, Records, Reject, Source
from pwsd.formats.readers.decoding import fault_of, is_utf8, line_blocks, rejected
from pwsd.kernels.strings import Strings


def blocks(stream: BinaryIO, source: Source, line: int = 1) -> Iterator[Block]:
    for lines, data in line_blocks(stream, source, line, paragraphs=source.options.wrapped):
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
    batch = Batch(Strings.of_bytes([block.context + block.content]), source.options.wrapped, len(block.context))
    return Records(batch, len(block.lines) - len(block.rejects), None, block.rejects)
