"""CSV and TSV with a header row. Every cell is kept as the string that it is."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import BinaryIO

import pyarrow as pa

from .base import MAX_RECORD_BYTES, TOO_LARGE, Block, Reject, Source, no_text_field, table_of, text_column
from .base import parse_table as parse
from .decoding import fault_of, is_utf8, line_blocks, rejected

__all__ = ["blocks", "parse"]

_SEPARATORS = ",\t;|"
_LINES_ABOVE_HEADER = 20
_LONGEST_HEADER = 1 << 17
_UNFINISHED = "unexpected end of data"  # What the csv module says of a quote that is still open.


def blocks(stream: BinaryIO, source: Source) -> Iterator[Block]:
    csv.field_size_limit(max(csv.field_size_limit(), 8 * MAX_RECORD_BYTES))
    chunks = (data for _, data in line_blocks(stream, source, 1))
    lines = _lines(data := next(chunks, b""))
    if not data.strip():
        return
    table, skipped = _find_header(lines, source)
    table.waiting, table.is_sound = lines[table.line - 1 :], _is_sound(data)
    for data in chain(chunks, [b""]):
        yield table.take_block(skipped, is_last=not data)
        table.is_sound = _is_sound(data) and (table.is_sound or not table.waiting)
        table.waiting, skipped = table.waiting + _lines(data), 0


@dataclass
class _Table:
    source: Source
    separator: str
    header: list[str]
    line: int  # The number of the first waiting line.
    is_spaced: bool  # A space follows each separator, as people type it.
    waiting: list[str] = field(default_factory=list)
    is_sound: bool = True  # No waiting line is too long or holds a bad byte.

    def take_block(self, skipped: int, is_last: bool) -> Block:
        """Parse the waiting lines, but for a last row whose quote is still open."""
        rows: list[list[str]] = []
        rejects: list[Reject] = []
        start, width, waiting = 0, len(self.header), self.waiting
        while start < len(waiting):
            base, lines = start, map(waiting.__getitem__, range(start, len(waiting)))
            reader = csv.reader(lines, delimiter=self.separator, strict=True, skipinitialspace=self.is_spaced)
            try:
                for cells in reader:
                    end = base + reader.line_num
                    usual = self.is_sound and len(cells) == width and any(cells) and cells != self.header
                    if usual or self._accepts(cells, start, end, rejects):
                        rows.append(cells)
                    start = end
            except csv.Error as error:
                if str(error) == _UNFINISHED and not is_last and sum(map(len, waiting[start:])) <= MAX_RECORD_BYTES:
                    break
                # Many programs write TSV without quoting, so a text may simply open with a quote.
                cells = waiting[start].rstrip("\r\n").split("\t")
                if self.separator != "\t":
                    reason = f"a quote is misplaced or never closed ({error}); double the quotes within a cell"
                    rejects.append(self._reject(start, start + 1, reason))
                elif self._accepts(cells, start, start + 1, rejects):
                    rows.append(cells)
                start += 1
        self.waiting, self.line = waiting[start:], self.line + start
        schema = pa.schema([(name, pa.string()) for name in self.header])
        return Block(table_of(schema, rows), (), b"", rejects, skipped)

    def _accepts(self, cells: list[str], start: int, end: int, rejects: list[Reject]) -> bool:
        """Judge an unusual row, and trim its surplus of empty cells."""
        width = len(self.header)
        if not "".join(cells).strip() or cells == self.header:  # Files that were joined repeat their header.
            return False
        if not any(cells[width:]):
            del cells[width:]
        reason = fault_of(_bytes(self.waiting[start:end]), self.source)
        if not reason and len(cells) != width:
            remedy = f"put double quotes around a cell that holds {self.separator!r} or a line break"
            reason = f"the row and the header have {len(cells)} and {width} cells; {remedy}"
        if reason:
            rejects.append(self._reject(start, end, reason))
        return not reason

    def _reject(self, start: int, end: int, reason: str) -> Reject:
        content = _bytes(self.waiting[start:end])
        return rejected(
            self.line + start, TOO_LARGE if len(content) > MAX_RECORD_BYTES else reason, content, self.source
        )


def _find_header(lines: Sequence[str], source: Source) -> tuple[_Table, int]:
    """Take the first row that names the text's column. Also count the titles above it."""
    wanted, titles = source.options.text_field, 0
    widest: list[str] = []
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER + 1), 1):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            header = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True))
            if text_column(header, wanted) is not None:
                if reason := fault_of(_bytes([line]), source):
                    raise source.error(number, reason)
                is_spaced = line.count(f"{separator} ") == line.count(separator) > 0
                return _Table(source, separator, _distinct(header), number + 1, is_spaced), titles
            widest = header if len(header) > len(widest) and not titles else widest
        titles += bool(line.strip(f"{_SEPARATORS} \r\n"))
    raise source.error(1, f"in the header row {no_text_field(wanted, widest)}")


def _distinct(header: Sequence[str]) -> list[str]:
    """Number the names that repeat, as a JSON object could hold only one of them."""
    names: dict[str, None] = {}
    for name in header:
        names[
            next(new for new in chain([name], (f"{name}.{n}" for n in range(1, len(header) + 1))) if new not in names)
        ] = None
    return list(names)


def _is_sound(data: bytes) -> bool:
    return len(data) < MAX_RECORD_BYTES // 2 and is_utf8(data)


def _lines(data: bytes) -> list[str]:
    return io.StringIO(data.decode(errors="surrogateescape"), newline="").readlines()


def _bytes(lines: Sequence[str]) -> bytes:
    return "".join(lines).encode(errors="surrogateescape")
