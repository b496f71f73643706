"""From a file's bytes to whole lines of UTF-8, and back to the file's bytes for what is set aside."""

import codecs
import io
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa

from pwsd.errors import InputError
from pwsd.formats.readers.base import BLOCK_BYTES, MAX_RECORD_BYTES, MAX_SET_ASIDE_BYTES, TOO_LARGE, Reject, Source

UTF_8 = "utf-8"


def as_utf8(stream: io.BufferedReader, source: Source) -> io.BufferedReader:
    """Return the stream in UTF-8, past any byte-order mark. Bytes that the encoding lacks stay invalid."""
    if stream.peek(3).startswith(codecs.BOM_UTF8):  # The file's own word counts for more than --encoding.
        stream.read(3)
    elif source.options.encoding != UTF_8:
        stream = io.BufferedReader(_Transcoded(stream, source), BLOCK_BYTES)
        stream.read(3 if stream.peek(3).startswith(codecs.BOM_UTF8) else 0)
    return stream


def line_blocks(stream: BinaryIO, source: Source, line: int, paragraphs: bool = False) -> Iterator[tuple[range, bytes]]:
    """Yield whole lines, or whole paragraphs, with their numbers. Nothing is read beyond what was yielded."""
    while data := stream.read(BLOCK_BYTES):
        parts = [data, stream.readline(MAX_SET_ASIDE_BYTES)]
        room = MAX_RECORD_BYTES if paragraphs else 0
        # The first part may be only the end of a line, so it cannot tell whether that line is empty.
        while room > 0 and parts[-1].endswith(b"\n") and (len(parts) == 2 or parts[-1].strip()):
            parts.append(stream.readline(MAX_SET_ASIDE_BYTES))
            room -= len(parts[-1])
        if len(parts[-1]) == MAX_SET_ASIDE_BYTES:
            raise source.endless_record(line + sum(part.count(b"\n") for part in parts[:-1]))
        data = b"".join(parts)
        del parts
        count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) + (not data.endswith(b"\n"))
        yield range(line, line + count), data
        line += count


def is_utf8(data: bytes) -> bool:
    offsets = pa.py_buffer(np.array([0, len(data)], np.int64))
    return are_utf8(pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, pa.py_buffer(data)]))


def are_utf8(texts: pa.LargeBinaryArray) -> bool:
    try:
        texts.view(pa.large_string()).validate(full=True)  # Without the GIL.
    except pa.ArrowInvalid:
        return False
    return True


def fault_of(record: bytes, source: Source) -> str | None:
    """Say why no format could read a record, if so."""
    if len(record) > MAX_RECORD_BYTES:
        return TOO_LARGE
    try:
        record.decode()
    except UnicodeDecodeError as error:
        return bad_byte(error, source)
    return None


def bad_byte(error: UnicodeDecodeError, source: Source) -> str:
    byte = f"the byte 0x{error.object[error.start]:02X}" if source.options.encoding == UTF_8 else "a byte"
    return f"{byte} is not {source.options.encoding.upper()}; give the file's encoding by --encoding, such as cp1252"


def rejected(line: int, position: int, reason: str, record: bytes, source: Source) -> Reject:
    """Set a record aside, in the bytes that the file had."""
    encoding = source.options.encoding
    if encoding != UTF_8:
        try:
            text = record.decode(errors="surrogatepass")
            record = text.encode(encoding, "surrogateescape").removeprefix("".encode(encoding))
        except UnicodeError:  # The file was UTF-8 by its byte-order mark.
            pass
    return Reject(line, reason, record, position)


class _Transcoded(io.RawIOBase):
    def __init__(self, stream: BinaryIO, source: Source) -> None:
        self._stream, self._source = stream, source
        self._decoder = codecs.getincrementaldecoder(source.options.encoding)("surrogateescape")
        self._ready = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._ready.readinto(buffer)):
            data = self._stream.read(BLOCK_BYTES)
            try:
                text = self._decoder.decode(data, final=not data)
            except UnicodeError as error:
                path, encoding = self._source.path, self._source.options.encoding
                raise InputError(
                    f"{path} is not {encoding} ({getattr(error, 'reason', error)}); check --encoding."
                ) from None
            if not data and not text:
                return 0
            self._ready = io.BytesIO(text.encode(errors="surrogatepass"))
        return size
