"""Cut a stream into batches of whole lines: one line at once from a slow writer, large blocks from a fast one."""

import codecs
import re
from collections.abc import Callable, Iterator
from queue import Queue
from threading import Thread

from pwsd.errors import InputError
from pwsd.formats.batch import Batch
from pwsd.formats.markups import MAX_DOCUMENT_BYTES, NONE, TOO_LARGE_TO_PARSE
from pwsd.formats.signatures import COMPRESSED, wide_encoding
from pwsd.kernels.strings import Strings
from pwsd.text.context import context_after

MAX_LINE_BYTES = 16 << 20
_CHUNK_BYTES = 64 << 10
_CHUNKS_IN_BLOCK = 8
_FIRST_EMPTY_LINE = re.compile(rb"^[ \t\r]*\n", re.MULTILINE)
_LAST_EMPTY_LINE = re.compile(rb".*^[ \t\r]*\n", re.MULTILINE | re.DOTALL)

Read = Callable[[int], bytes]


class LineBatches:
    """The batches of a stream. All lines before one that cannot be read are handed over before the error.

    A document with markup is one batch, or none.
    """

    def __init__(self, read: Read, name: str, wrapped: bool, markup: str = NONE) -> None:
        self._read, self._name, self._wrapped, self._markup = read, name, wrapped, markup
        self._lines = 0
        self.byte_order_mark = b""  # Known from the first batch on, which does not hold it.

    def __iter__(self) -> Iterator[Batch]:
        context = b""
        for number, block in enumerate(self._blocks() if self._markup == NONE else [self._whole()]):
            if not number and block.startswith(codecs.BOM_UTF8):
                self.byte_order_mark, block = codecs.BOM_UTF8, block.removeprefix(codecs.BOM_UTF8)
            readable, error = self._readable_lines(block)
            text = context + readable
            if not error or self._markup == NONE:
                yield Batch(Strings.of_bytes([text]), self._wrapped, len(context), self._markup)
            if error:
                raise error
            self._lines += block.count(b"\n")
            context = context_after(text, self._wrapped) if self._markup == NONE else b""

    def _whole(self) -> bytes:
        whole = bytearray()
        while chunk := self._read(_CHUNK_BYTES):
            whole += chunk
            if len(whole) > MAX_DOCUMENT_BYTES:
                raise InputError(f"{self._name} {TOO_LARGE_TO_PARSE}.")
        return bytes(whole)

    def _blocks(self) -> Iterator[bytes]:
        """Yield whole lines or, of wrapped text, whole paragraphs, since a sentence needs its end to be judged."""
        pending = bytearray()
        for arrived in _arrivals(self._read):
            open_line = pending.rfind(b"\n") + 1
            pending += arrived
            if self._wrapped:
                first, last = _FIRST_EMPTY_LINE.search(pending, open_line), _LAST_EMPTY_LINE.match(pending, open_line)
                first_end, cut = (first.end(), last.end()) if first and last else (0, 0)
            else:
                first_end, cut = pending.find(b"\n") + 1, pending.rfind(b"\n") + 1
            if (first_end or len(pending)) > MAX_LINE_BYTES:
                raise self._too_long()
            if cut:
                yield bytes(pending[:cut])
                del pending[:cut]
        if pending:
            yield bytes(pending)

    def _readable_lines(self, block: bytes) -> tuple[bytes, InputError | None]:
        if not self._lines:
            if COMPRESSED.match(block):
                return b"", self._error(0, "the text is compressed; give it as a file whose name ends in its format")
            if wide := wide_encoding(block):
                return b"", self._error(0, f"the text is {wide[0]}; {_conversion(wide[0])}")
        try:
            block.decode()
        except UnicodeDecodeError as error:
            readable = block[: block.rfind(b"\n", 0, error.start) + 1]
            cause = f"the byte 0x{block[error.start]:02X} is not UTF-8; {_conversion('WINDOWS-1252')}"
            return readable, self._error(readable.count(b"\n"), cause)
        return block, None

    def _too_long(self) -> InputError:
        unit, remedy = ("paragraph", "add empty lines or drop --wrapped") if self._wrapped else ("line", "split it")
        return self._error(0, f"the {unit} is longer than {MAX_LINE_BYTES >> 20} MiB; {remedy}")

    def _error(self, lines_into_block: int, cause: str) -> InputError:
        return InputError(f"{self._name}, line {self._lines + lines_into_block + 1}: {cause}.")


def _conversion(encoding: str) -> str:
    return f"save it as UTF-8, or convert it with a command such as `iconv -f {encoding} -t UTF-8`"


def _arrivals(read: Read) -> Iterator[bytes]:
    """Wait for some bytes, and yield them with all that arrived while the last ones were being worked on."""
    chunks: Queue[bytes | Exception] = Queue(_CHUNKS_IN_BLOCK)

    def keep_reading() -> None:
        try:
            while chunk := read(_CHUNK_BYTES):
                chunks.put(chunk)
            chunks.put(b"")
        except Exception as error:
            chunks.put(error)

    Thread(target=keep_reading, daemon=True).start()
    while True:
        taken = [chunks.get()]
        while len(taken) < _CHUNKS_IN_BLOCK and not chunks.empty():
            taken.append(chunks.get())
        yield b"".join(chunk for chunk in taken if isinstance(chunk, bytes))
        if isinstance(taken[-1], Exception):
            raise taken[-1]
        if not taken[-1]:
            return
