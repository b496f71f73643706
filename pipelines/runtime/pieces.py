"""Pieces: the shares of the inputs that workers take. Where they are cut depends on the input alone."""

import io
import json
import pickle
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Any, BinaryIO

from pwsd.errors import InputError
from pwsd.formats.checksums import digest
from pwsd.formats.files import create, exists, open_raw, read_bytes, split_compression, write_bytes
from pwsd.formats.grouping import up_to
from pwsd.formats.inputs import Input
from pwsd.formats.options import PART_BYTES, ReadOptions
from pwsd.formats.packing import decompressed
from pwsd.formats.readers import LINE_FORMATS, format_by_name, reader, recognize
from pwsd.formats.readers.base import Block, Source
from pwsd.text.context import context_after

from .options import RejectLimit
from .steps import stop_if_aborted

_PIECES_LEFT_WHOLE = 2  # Cutting takes a pass over the file, which a file of only so many pieces is not worth.
_SLOWNESS = {"mediawiki": 4}  # Pieces of such formats are smaller.
_USUAL_PACKING = 4
_SAMPLE_BYTES = 64 << 10


@dataclass(frozen=True)
class Piece:
    """A whole input, a range of its lines, or some of its blocks that were copied to the work folder."""

    input: Input
    options: ReadOptions
    limit: RejectLimit
    work: str
    size: int  # Unpacked bytes; of a whole input, an estimate.
    number: int = 0
    count: int = 1  # How many pieces the input has.
    format: str | None = None  # Known once the input was cut.
    start: tuple[int, int, str] | None = None  # A range's first byte, its first line, and the context before it.
    blocks: int | None = None

    @cached_property
    def key(self) -> str:
        """Changes with the input and with the way it is read."""
        return digest(self.input, self.options, self.number)

    @property
    def source(self) -> Source:
        return Source(self.input.path, self.options, self.input.copy)

    @property
    def part_suffix(self) -> str:
        return part_suffix(self.number, self.count)

    @property
    def is_large(self) -> bool:
        return self.size > _PIECES_LEFT_WHOLE * _piece_bytes(self.options, self.known_format)

    @property
    def known_format(self) -> str | None:
        return self.format or format_by_name(self.source)

    @property
    def _copy(self) -> str:
        return f"{self.work}/blocks/{self.key}"

    @property
    def _ready(self) -> str:
        return f"{self.work}/done/cuts/{self.key}"


def part_suffix(number: int, count: int) -> str:
    return f"-{number:0{max(5, len(str(count)))}}" if count > 1 else ""


def whole_piece(found: Input, options: ReadOptions, limit: RejectLimit, work: str) -> Piece:
    compression = split_compression(found.path)[1]
    is_packed = compression or format_by_name(Source(found.path, options)) == "parquet"
    packing: float = _USUAL_PACKING if is_packed else 1
    if compression and found.size > 2 * _SAMPLE_BYTES:
        packing = max(packing, _packing_of_start(found.copy or found.path, compression))
    return Piece(found, options, limit, work, int(found.size * packing))


def cut(threads: int, whole: Piece) -> list[dict[str, Any]]:
    """Pass over a large input once, and return the fields of its pieces, for `pieces_of`."""
    source, cuts = whole.source, list[dict[str, Any]]()
    with source.open(threads) as file:
        kind, stream = recognize(file, source)
        in_place = kind in LINE_FORMATS and stream.seekable()
        offset, blocks = stream.tell() if in_place else 0, _until_aborted(_blocks(kind, stream, source))
        for number, first in enumerate(blocks):
            if cuts and not in_place:  # Only now is it known that the one before is not the only piece.
                write_bytes(f"{whole._ready}/{number - 1}", json.dumps(cuts[-1]).encode())
            taken = up_to(chain([first], blocks), lambda block: block.size, _piece_bytes(whole.options, kind))
            sizes = [block.size for block in taken] if in_place else _copy(taken, replace(whole, number=number))
            start = (offset, first.lines[0], first.context.decode()) if in_place else None
            cuts.append({"size": sum(sizes), "blocks": len(sizes), "format": kind, "start": start})
            offset = stream.tell() if in_place else 0
    return cuts


def pieces_of(whole: Piece, cuts: Sequence[dict[str, Any]]) -> list[Piece]:
    return [replace(whole, number=at, count=len(cuts), **fields) for at, fields in enumerate(cuts)] or [whole]


def ready_pieces(whole: Piece, first: int) -> Iterator[Piece]:
    """Yield the pieces that `cut` has copied so far, from a number on. Their `count` only tells that more follow."""
    for number in count(first):
        if not exists(path := f"{whole._ready}/{number}"):
            return
        yield replace(whole, number=number, count=number + 2, **json.loads(read_bytes(path)))


def read_blocks(piece: Piece) -> Iterator[tuple[str, Block]]:
    """Yield a piece's blocks, each with its format."""
    source = piece.source
    if piece.format is None:
        with source.open() as file:
            kind, stream = recognize(file, source)
            yield from ((kind, block) for block in _blocks(kind, stream, source))
    elif piece.start:
        offset, line, context = piece.start
        with source.open() as stream:
            stream.seek(offset)
            blocks = _blocks(piece.format, stream, source, line, context.encode())
            yield from ((piece.format, block) for _, block in zip(range(piece.blocks or 0), blocks, strict=False))
    else:
        with open_raw(piece._copy) as copy:
            yield from ((piece.format, pickle.load(copy)) for _ in range(piece.blocks or 0))


def _blocks(kind: str, stream: BinaryIO, source: Source, line: int = 1, context: bytes = b"") -> Iterator[Block]:
    """A block of plain text gets the lines before it that may bear on it."""
    for block in reader(kind).blocks(stream, source, *[line] * (kind in LINE_FORMATS)):
        yield replace(block, context=context) if kind == "text" else block
        if kind == "text":
            context = context_after(context + block.content, source.options.wrapped)


def is_parquet(piece: Piece) -> bool:
    return (piece.known_format or format_of(piece.source)) == "parquet"


def format_of(source: Source) -> str:
    with source.open() as file:
        return recognize(file, source)[0]


def _piece_bytes(options: ReadOptions, input_format: str | None) -> int:
    return options.part_bytes // _SLOWNESS.get(input_format or "", 1)


def _until_aborted(blocks: Iterator[Block]) -> Iterator[Block]:
    for block in blocks:
        stop_if_aborted()
        yield block


def _copy(blocks: Iterator[Block], piece: Piece) -> list[int]:
    sizes = []
    with create(piece._copy) as file:
        for block in blocks:
            pickle.dump(block, file, pickle.HIGHEST_PROTOCOL)
            sizes.append(block.size)
    return sizes


def _packing_of_start(path: str, compression: str) -> float:
    """Return how many times larger the start of an archive is when unpacked. Repetitive text packs far better."""
    with open_raw(path) as file:
        sample = decompressed(io.BytesIO(file.read(_SAMPLE_BYTES)), compression, path)
    size = 0
    with suppress(InputError):  # The sample ends too early, of course.
        while size < PART_BYTES and (data := sample.read1(_SAMPLE_BYTES)):
            size += len(data)
    return size / _SAMPLE_BYTES
