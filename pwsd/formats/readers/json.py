"""JSON that is not laid out a record to a line: an array of objects, or objects that span lines."""

import io
import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pwsd.formats.json_encoding import as_lines
from pwsd.formats.readers.base import BLOCK_BYTES, MAX_SET_ASIDE_BYTES, Block, Records, Source
from pwsd.formats.readers.jsonl import LINE_BREAK, parse_each, parse_lines
from pwsd.kernels.arrays import Bytes, Longs
from pwsd.kernels.jit import kernel
from pwsd.kernels.strings import Strings, copy_spans

_OPENING = re.compile(rb"\s*\[")
_NEWLINE, _SPACE, _QUOTE, _COMMA, _BACKSLASH, _OPEN_LIST, _CLOSE_LIST, _OPEN_OBJECT, _CLOSE_OBJECT = b'\n ",\\[]{}'
_NEEDS_MORE, _LIST_ENDED, _OPEN_STRING = range(3)


def blocks(stream: io.BufferedReader, source: Source) -> Iterator[Block]:
    data, line = stream.read(BLOCK_BYTES), 1
    start = opening.end() if (opening := _OPENING.match(data)) else 0
    while True:
        view = np.frombuffer(data, np.uint8)
        starts, ends, stop, state = _find_values(view, start)
        breaks = np.flatnonzero(view == _NEWLINE)
        records = Strings(*copy_spans(view, starts, ends)).to_arrow().view(pa.large_binary())
        yield Block(pa.record_batch([records], ["record"]), (line + breaks.searchsorted(starts)).tolist())
        data, line, start = data[stop:], line + int(breaks.searchsorted(stop)), 0
        if state == _OPEN_STRING:
            raise source.error(line, "the JSON is broken (a string runs past its line's end); mend it there")
        if state == _LIST_ENDED:
            break
        if len(data) > MAX_SET_ASIDE_BYTES:
            raise source.endless_record(line)
        if not (more := stream.read(max(BLOCK_BYTES, len(data)))):
            if data or opening:
                raise source.error(line, "the JSON is truncated, or lacks a closing bracket; mend it or copy it again")
            return
        data += more
    if not opening or (data[1:] + stream.read(BLOCK_BYTES)).strip():
        raise source.error(line, "more follows the end of the JSON array; write one array, or one object on each line")


def parse(block: Block, source: Source) -> Records:
    written = block.content.column(0)  # type: ignore[union-attr]
    lines = pc.replace_substring_regex(written, LINE_BREAK.pattern, " ").view(pa.large_string())
    whole = parse_lines(as_lines(lines).tobytes(), source)
    return whole or parse_each(entries(block), source)


def entries(block: Block) -> Iterable[tuple[int, bytes]]:
    return zip(block.lines, block.content.column(0).to_pylist(), strict=True)  # type: ignore[union-attr]


@kernel
def _find_values(data: Bytes, at: int) -> tuple[Longs, Longs, int, int]:
    """Return the spans of the whole values from `at` on, where to go on from, and why it stopped there."""
    starts, ends = np.empty(len(data), np.int64), np.empty(len(data), np.int64)  # Untouched pages cost nothing.
    count, depth, start, in_string = 0, 0, -1, False
    while at < len(data):
        byte = data[at]
        if in_string:
            if byte == _NEWLINE:
                return starts[:count], ends[:count], at, _OPEN_STRING
            in_string = byte != _QUOTE
            at += byte == _BACKSLASH
        elif depth == 0 and (byte <= _SPACE or byte in (_COMMA, _CLOSE_LIST)):
            if start >= 0:
                starts[count], ends[count], count, start = start, at, count + 1, -1
            if byte == _CLOSE_LIST:
                return starts[:count], ends[:count], at, _LIST_ENDED
        else:
            start, in_string = at if start < 0 else start, byte == _QUOTE
            depth += (byte == _OPEN_LIST) | (byte == _OPEN_OBJECT)
            if depth and (byte == _CLOSE_LIST) | (byte == _CLOSE_OBJECT) and not (depth := depth - 1):
                starts[count], ends[count], count, start = start, at + 1, count + 1, -1
        at += 1
    return starts[:count], ends[:count], len(data) if start < 0 else start, _NEEDS_MORE
