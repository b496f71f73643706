"""CSV, TSV and the like, with a header row or with `--columns`. Every cell is kept as the string that it is."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO

import pyarrow as pa

from pwsd.formats.delimited import (
    Layout,
    Quoting,
    QuotingError,
    Row,
    find_header,
    likely_header,
    split_rows,
    without_header,
)
from pwsd.formats.fields import no_text_field
from pwsd.formats.readers.base import MAX_RECORD_BYTES, Block, Reject, Source, table_of
from pwsd.formats.readers.base import parse_table as parse
from pwsd.formats.readers.columns import text_column
from pwsd.formats.readers.decoding import fault_of, is_utf8, line_blocks, rejected

__all__ = ["LayoutOf", "blocks", "corpus_layout", "parse"]

_IS_QUOTED = {"auto": None, "csv": True, "none": False}

type LayoutOf = Callable[[Sequence[str], Source], Layout]  # Takes the first lines.


def corpus_layout(lines: Sequence[str], source: Source) -> Layout:
    fields, columns = source.options.fields, source.options.columns
    if columns:
        return without_header(lines, columns)
    layout = find_header(lines, lambda row: any(text_column(row, field) is not None for field in fields), source.path)
    if layout is None:
        line, names = likely_header(lines)
        others = "if this is no header, remove the lines above the header, or name the columns by --columns"
        raise source.error(line, f"in the header row {no_text_field(fields[0], names)} ({others})")
    return layout


def blocks(stream: BinaryIO, source: Source, layout_of: LayoutOf = corpus_layout) -> Iterator[Block]:
    chunks = (data for _, data in line_blocks(stream, source, 1))
    lines = _lines(data := next(chunks, b""))
    if not data.strip():
        return
    layout = layout_of(lines, source)
    if layout.first_row and (reason := fault_of(_bytes([lines[layout.first_row - 1]]), source)):
        raise source.error(layout.first_row, reason)
    quoting, skipped = Quoting(layout, _IS_QUOTED[source.options.quoting]), layout.titles
    table = _Table(source, layout, quoting, layout.first_row + 1, lines[layout.first_row :], _is_sound(data))
    for data in chain(chunks, [b""]):
        yield table.take_block(skipped, is_last=not data)
        table.is_sound = _is_sound(data) and (table.is_sound or not table.waiting)
        table.waiting, skipped = table.waiting + _lines(data), 0


@dataclass
class _Table:
    source: Source
    layout: Layout
    quoting: Quoting
    line: int  # The number of the first waiting line.
    waiting: list[str]
    is_sound: bool  # No waiting line is too long or holds a bad byte.

    def take_block(self, skipped: int, is_last: bool) -> Block:
        """Parse the waiting lines, but for a last row whose quote is still open."""
        is_last = is_last or sum(map(len, self.waiting)) > 2 * MAX_RECORD_BYTES
        try:
            is_quoted = self.quoting.is_quoted(self.waiting, self.line, is_last)
        except QuotingError as error:
            raise self.source.error(error.line, f"{error}; give --quoting none or --quoting csv") from None
        rows: list[list[str]] = []
        lines: list[int] = []
        rejects: list[Reject] = []
        header, end = self.layout.header, 0
        headers = header, [f"\ufeff{header[0]}", *header[1:]]
        for row in split_rows(self.waiting, self.layout, is_quoted, is_last):
            if self.layout.is_typed:
                row = row._replace(cells=self.layout.completed(row.cells))
            start, end, cells, fault = row
            if self.is_sound and len(cells) == len(header) and any(cells) and cells not in headers and not fault:
                rows.append(cells)
                lines.append(self.line + start)
            elif not "".join(cells).strip():
                continue
            elif cells in headers and len(header) > 1:  # Files that were joined repeat their header.
                skipped += 1
            elif reason := self._fault_of(row, is_quoted):
                rejects.append(rejected(self.line + start, len(rows), reason, self._bytes_of(row), self.source))
            else:
                rows.append(cells[: len(header)])
                lines.append(self.line + start)
        self.waiting, self.line = self.waiting[end:], self.line + end
        schema = pa.schema([(name, pa.string()) for name in _distinct(header)])
        return Block(table_of(schema, rows), lines, b"", rejects, skipped)

    def _fault_of(self, row: Row, is_quoted: bool) -> str | None:
        if reason := fault_of(self._bytes_of(row), self.source):
            return reason
        fits, separator = self.layout.fits(row.cells), self.layout.separator
        # Where quoting is not the rule, a row that someone added may simply open with a quote.
        if row.fault and not (fits and self.quoting.is_judged):
            return f"a quote is misplaced or never closed ({row.fault}); double the quotes within a cell"
        if fits:
            return None
        remedy = f"put double quotes around a cell that holds {separator!r} or a line break"
        also = "" if is_quoted else ", and give --quoting csv"
        return f"the row and the header have {len(row.cells)} and {len(self.layout.header)} cells; {remedy}{also}"

    def _bytes_of(self, row: Row) -> bytes:
        return _bytes(self.waiting[row.start : row.end])


def _distinct(header: Sequence[str]) -> list[str]:
    """Number the names that repeat, as a JSON object could hold only one of them."""
    names: dict[str, None] = {}
    for name in header:
        numbered = chain([name], (f"{name}.{number}" for number in range(1, len(header) + 1)))
        names[next(new for new in numbered if new not in names)] = None
    return list(names)


def _is_sound(data: bytes) -> bool:
    return len(data) < MAX_RECORD_BYTES // 2 and is_utf8(data)


def _lines(data: bytes) -> list[str]:
    return io.StringIO(data.decode(errors="surrogateescape"), newline="").readlines()


def _bytes(lines: Sequence[str]) -> bytes:
    return "".join(lines).encode(errors="surrogateescape")
