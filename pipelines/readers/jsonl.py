"""JSON Lines. Arrow reads a sound block at once; in any other, or a small one, each line is judged alone."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pwsd.strings import Strings
from pwsd.text.batch import Batch

from ..json_shapes import read_objects
from .base import MAX_NESTING, MAX_RECORD_BYTES, Block, Records, Source, no_text_field
from .decoding import fault_of, is_utf8, line_blocks, rejected

_BYTES_WORTH_ARROW = 16 << 10
_SPACE = " \t\r\n"
_NO_BRACKET = re.compile(rb'(?:"(?:[^"\\]++|\\.)*+"?|[^][{}"]++)++', re.DOTALL)
_BRACE_BIT = ord("{") - ord("[")


class _UnreadableError(Exception):
    """Why one line is no record."""


def blocks(stream: BinaryIO, source: Source, line: int = 1, context: bytes = b"") -> Iterator[Block]:
    return (Block(data, lines) for lines, data in line_blocks(stream, source, line))


def parse(block: Block, source: Source) -> Records:
    return _parse_whole(block.content, source) or _parse_by_line(block, source)


def _parse_whole(data: bytes, source: Source) -> Records | None:
    if not _BYTES_WORTH_ARROW <= len(data) <= MAX_RECORD_BYTES or not is_utf8(data):
        return None
    view = np.frombuffer(data, np.uint8)
    offsets = np.concatenate([[0], np.flatnonzero(view[:-1] == ord("\n")) + 1, [len(data)]])
    openers = np.diff(np.flatnonzero(view | _BRACE_BIT == ord("{")).searchsorted(offsets))
    if any(_is_too_deep(data[offsets[at] : offsets[at + 1]]) for at in np.flatnonzero(openers > MAX_NESTING)):
        return None
    objects = pc.ascii_trim(Strings(view, offsets).to_arrow(), _SPACE)
    if not pc.min(pc.binary_length(objects)).as_py():
        objects = objects.filter(pc.not_equal(objects, ""))
    # Arrow would also take an object that spans lines, or two on one line.
    if not pc.all(pc.and_(pc.starts_with(objects, "{"), pc.ends_with(objects, "}"))).as_py():
        return None
    try:
        texts = read_objects(data, pa.schema([(source.options.text_field, pa.string())]), "ignore").column(0)
    except pa.ArrowInvalid:
        return None
    if texts.null_count or len(texts) != len(objects):
        return None
    return Records(Batch(Strings.from_arrow(texts), source.options.wrapped), len(texts), objects)


def _parse_by_line(block: Block, source: Source) -> Records:
    texts, objects, rejects = [], [], []
    for number, line in zip(block.lines, io.BytesIO(block.content), strict=False):
        # Files that were joined keep their byte-order marks.
        if written := line.removeprefix(codecs.BOM_UTF8).strip(_SPACE.encode()):
            try:
                texts.append(_text_of(written, source))
                objects.append(written)
            except _UnreadableError as reason:
                rejects.append(rejected(number, str(reason), line, source))
    batch = Batch(Strings.of_bytes(texts), source.options.wrapped)
    return Records(batch, len(texts), Strings.of_bytes(objects).to_arrow(), rejects)


def _text_of(line: bytes, source: Source) -> bytes:
    field = source.options.text_field
    if reason := fault_of(line, source):
        raise _UnreadableError(reason)
    if _is_too_deep(line):
        raise _UnreadableError(f"the record is nested more than {MAX_NESTING} levels deep; flatten it")
    try:
        record = json.loads(line.decode(), parse_int=float)  # Python refuses to read very long whole numbers.
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise _UnreadableError(f"the JSON is broken ({cause}); write one whole object on each line") from None
    if not isinstance(record, dict):
        raise _UnreadableError("the JSON is not an object; write one object on each line")
    if field not in record:
        raise _UnreadableError(no_text_field(field, record))
    if not isinstance(record[field], str):
        raise _UnreadableError(f"the field {field!r} is {'null' if record[field] is None else 'not a string'}")
    try:
        return record[field].encode()
    except UnicodeEncodeError:
        raise _UnreadableError(f"the field {field!r} holds half of a surrogate pair, which is no character") from None


def _is_too_deep(line: bytes) -> bool:
    if line.count(b"[") + line.count(b"{") <= MAX_NESTING:
        return False
    brackets = np.frombuffer(_NO_BRACKET.sub(b"", line), np.uint8)
    steps = np.where(brackets | _BRACE_BIT == ord("{"), np.int8(1), np.int8(-1))
    return bool(steps.cumsum(dtype=np.int32).max(initial=0) > MAX_NESTING)
