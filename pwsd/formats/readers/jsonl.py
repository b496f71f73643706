"""JSON Lines. Arrow reads a sound block at once; in any other, or a small one, each line is judged alone."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pwsd.formats.batch import Batch, Places
from pwsd.formats.fields import FieldError, fields_in, texts_of
from pwsd.formats.json_shapes import read_objects
from pwsd.formats.readers.base import MAX_NESTING, MAX_RECORD_BYTES, Block, Records, Source
from pwsd.formats.readers.decoding import fault_of, is_utf8, line_blocks, rejected
from pwsd.kernels.strings import Strings

LINE_BREAK = re.compile(rb"[\r\n][ \t\r\n]*")
_BYTES_WORTH_ARROW = 16 << 10
_SPACE = " \t\r\n"
_NO_BRACKET = re.compile(rb'(?:"(?:[^"\\]++|\\.)*+"?|[^][{}"]++)++', re.DOTALL)
_BRACE_BIT = ord("{") - ord("[")
_DECODER = json.JSONDecoder(parse_int=float)  # Python refuses to read very long whole numbers.


class UnreadableError(Exception):
    """Why one line is no record."""


def blocks(stream: BinaryIO, source: Source, line: int = 1) -> Iterator[Block]:
    return (Block(data, lines) for lines, data in line_blocks(stream, source, line))


def parse(block: Block, source: Source) -> Records:
    data: bytes = block.content
    return parse_lines(data, source) or parse_each(entries(block), source)


def entries(block: Block) -> Iterable[tuple[int, bytes]]:
    """Return the records as they were written, each with the number of its first line."""
    data: bytes = block.content
    return zip(block.lines, io.BytesIO(data), strict=False)


def parse_lines(data: bytes, source: Source) -> Records | None:
    """Read lines that are all sound, and have their one text in a plain field."""
    [field, *others] = source.options.fields
    if others or not _BYTES_WORTH_ARROW <= len(data) <= MAX_RECORD_BYTES or not is_utf8(data):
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
        texts = read_objects(data, pa.schema([(field, pa.string())]), "ignore").column(0)
    except pa.ArrowInvalid:
        return None
    if texts.null_count or len(texts) != len(objects):
        return None
    return Records(Batch(Strings.from_arrow(texts), source.options.wrapped), len(texts), objects)


def parse_each(entries: Iterable[tuple[int, bytes]], source: Source) -> Records:
    fields = source.options.fields
    absent = set(fields if len(fields) > 1 else ())
    texts: list[dict[str, bytes]] = []
    objects: list[bytes] = []
    rejects = []
    for number, entry in entries:
        if written := trimmed(entry):
            try:
                record = record_of(written, source)
                texts.append(
                    {path: _encoded(text, path or fields[0]) for path, text in texts_of(record, fields).items()}
                )
            except (UnreadableError, FieldError) as reason:
                rejects.append(rejected(number, len(objects), str(reason), entry, source))
                continue
            objects.append(LINE_BREAK.sub(b" ", written) if b"\n" in written else written)
            absent -= fields_in(record, absent) if absent else absent
    batch = Batch(Strings.of_bytes([text for some in texts for text in some.values()]), source.options.wrapped)
    written_objects = Strings.of_bytes(objects).to_arrow()
    return Records(batch, len(objects), written_objects, rejects, 0, Places.of(texts), frozenset(absent))


def trimmed(entry: bytes) -> bytes:
    """Files that were joined keep their byte-order marks."""
    return entry.removeprefix(codecs.BOM_UTF8).strip(_SPACE.encode())


def record_of(written: bytes, source: Source, decode: Callable[[str], Any] = _DECODER.decode) -> dict[str, Any]:
    """Raises `UnreadableError`. The default `decode` is for a record whose numbers do not matter."""
    if reason := fault_of(written, source):
        raise UnreadableError(reason)
    if _is_too_deep(written):
        raise UnreadableError(f"the record is nested more than {MAX_NESTING} levels deep; flatten it")
    try:
        record = decode(written.decode())
    except json.JSONDecodeError as error:
        cause, place = error.msg.removesuffix(" at"), f"column {error.colno}"
        if b"\n" in written:
            raise UnreadableError(f"the JSON is broken ({cause} at {place} of its line {error.lineno})") from None
        remedy = "end the lines in LF or CRLF, not CR" if b"}\r{" in written else "write one whole object on each line"
        raise UnreadableError(f"the JSON is broken ({cause} at {place}); {remedy}") from None
    if not isinstance(record, dict):
        raise UnreadableError("the JSON is not an object; write each record as one")
    return record


def _encoded(text: str, path: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise UnreadableError(f"the field {path!r} holds half of a surrogate pair, which is no character") from None


def _is_too_deep(line: bytes) -> bool:
    if line.count(b"[") + line.count(b"{") <= MAX_NESTING:
        return False
    brackets = np.frombuffer(_NO_BRACKET.sub(b"", line), np.uint8)
    steps = np.where(brackets | _BRACE_BIT == ord("{"), np.int8(1), np.int8(-1))
    return bool(steps.cumsum(dtype=np.int32).max(initial=0) > MAX_NESTING)
