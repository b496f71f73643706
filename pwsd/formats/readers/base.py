"""What every reader gives. Reading has two stages: cutting a file into blocks, in order, and parsing each, anywhere."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pwsd.errors import InputError
from pwsd.formats.batch import Batch, Places
from pwsd.formats.fields import FieldError
from pwsd.formats.files import open_input
from pwsd.formats.grouping import grouped
from pwsd.formats.options import ReadOptions
from pwsd.formats.readers.columns import Texts, texts_in
from pwsd.kernels.strings import Strings

BLOCK_BYTES = 1 << 20
MAX_RECORD_BYTES = 16 << 20  # A larger record is set aside.
MAX_SET_ASIDE_BYTES = 64 << 20  # Past this the file is refused, since even copying the record could take hours.
MAX_NESTING = 100
TOO_LARGE = f"the record is larger than {MAX_RECORD_BYTES >> 20} MiB; split it"


@dataclass(frozen=True)
class Source:
    """A file being read."""

    path: str
    options: ReadOptions
    copy: str | None = None  # See `Input.copy`.

    def open(self, threads: int = 1) -> io.BufferedReader:
        return open_input(self.path, self.copy, threads)

    def schema(self, others: Iterable[str]) -> pa.Schema:
        """For a format whose text has no name of its own: it comes last, under the one that the user gave."""
        names = list(others)
        names.append(next((field for field in self.options.fields if field not in names), "text"))
        return pa.schema([(name, pa.string()) for name in names])

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}.")

    def endless_record(self, line: int) -> InputError:
        cause = f"a record runs on for over {MAX_SET_ASIDE_BYTES >> 20} MiB"
        return self.error(line, f"{cause}, and the limit is {MAX_RECORD_BYTES >> 20} MiB; split it")


class Reject(NamedTuple):
    line: int
    reason: str
    content: bytes
    position: int = 0  # How many of its block's records come before it.

    @property
    def size(self) -> int:
        return len(self.content)


class Row(NamedTuple):
    line: int
    size: int
    cells: Sequence[str | int | None]


@dataclass(frozen=True)
class Block:
    """Whole records, not yet parsed: lines of UTF-8, or the rows of a table."""

    content: bytes | pa.RecordBatch
    lines: Sequence[int]  # Where the records begin, if `parse` needs to know.
    context: bytes = b""  # What `parse` must know of the file's earlier part. For plain text, see `Batch.context`.
    rejects: Sequence[Reject] = ()
    skipped: int = 0  # Entries that hold no text by design, such as redirects.

    @property
    def size(self) -> int:
        content = len(self.content) if isinstance(self.content, bytes) else self.content.nbytes
        return content + sum(reject.size for reject in self.rejects)


@dataclass(frozen=True)
class Records:
    """A parsed block. Plain text has one text of many lines and no `fields`; in other formats a record has its own."""

    batch: Batch
    count: int
    fields: pa.RecordBatch | pa.LargeStringArray | None  # A table, or JSON objects as they were written.
    rejects: Sequence[Reject] = ()
    skipped: int = 0
    places: Places | None = None  # None where each record has its one text, in a plain field.
    absent: frozenset[str] = frozenset()  # The fields that no record has.


def table_blocks(schema: pa.Schema, entries: Iterable[Row | Reject | None]) -> Iterator[Block]:
    """Gather rows into blocks, at least one. None stands for a skipped entry."""
    groups = grouped(entries, lambda entry: entry.size if entry else 0, BLOCK_BYTES)
    for group in chain([next(groups, [])], groups):
        rows: list[Row] = []
        rejects: list[Reject] = []
        for entry in group:
            if isinstance(entry, Row):
                rows.append(entry)
            elif entry:
                rejects.append(entry._replace(position=len(rows)))
        table = table_of(schema, [row.cells for row in rows])
        yield Block(table, [row.line for row in rows], b"", rejects, skipped=group.count(None))


def table_of(schema: pa.Schema, rows: Sequence[Sequence[object]]) -> pa.RecordBatch:
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    arrays = [pa.array(cells, column.type) for cells, column in zip(columns, schema, strict=True)]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def without_rows(block: Block, rejects: Mapping[int, Reject]) -> Block:
    """Set aside some more of a table's rows, given by their places."""
    if not rejects:
        return block
    table: pa.RecordBatch = block.content
    gone = sorted(rejects)
    bounds = zip([0, *(row + 1 for row in gone)], [*gone, len(table)], strict=True)
    kept = pa.concat_batches([table[start:end] for start, end in bounds])  # Arrow cannot filter every type.
    every = [*block.rejects, *(rejects[row]._replace(position=row) for row in gone)]
    moved = [
        reject._replace(position=reject.position - int(np.searchsorted(gone, reject.position))) for reject in every
    ]
    lines = [line for row, line in enumerate(block.lines) if row not in rejects]
    return replace(block, content=kept, lines=lines, rejects=sorted(moved))


def texts_of_table(table: pa.RecordBatch, source: Source) -> Texts:
    try:
        return texts_in(table, source.options.fields)
    except FieldError as error:
        raise InputError(f"In {source.path} {error}.") from None


def parse_table(block: Block, source: Source) -> Records:
    table: pa.RecordBatch = block.content
    found = texts_of_table(table, source)
    batch = Batch(Strings.from_arrow(found.texts.view(pa.large_string())), source.options.wrapped)
    return Records(batch, len(table), table, block.rejects, block.skipped, found.places(len(table)))
