"""What every reader gives. Reading has two stages: cutting a file into blocks, in order, and parsing each, anywhere."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from pwsd.errors import InputError
from pwsd.strings import Strings
from pwsd.text.batch import Batch

from ..options import ReadOptions

BLOCK_BYTES = 1 << 20
MAX_RECORD_BYTES = 16 << 20  # A larger record is set aside.
MAX_SET_ASIDE_BYTES = 64 << 20  # Past this the file is refused, since even copying the record could take hours.
MAX_NESTING = 100
TOO_LARGE = f"the record is larger than {MAX_RECORD_BYTES >> 20} MiB; split it"


class Source(NamedTuple):
    """A file being read."""

    path: str
    options: ReadOptions

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}.")

    def endless_record(self, line: int) -> InputError:
        cause = f"a record runs on for over {MAX_SET_ASIDE_BYTES >> 20} MiB"
        return self.error(line, f"{cause}, and the limit is {MAX_RECORD_BYTES >> 20} MiB; split it")


class Reject(NamedTuple):
    line: int
    reason: str
    content: bytes


class Row(NamedTuple):
    line: int
    size: int
    cells: Sequence[str | int | None]


@dataclass(frozen=True)
class Block:
    """Whole records, not yet parsed: lines of UTF-8, or the rows of a table."""

    content: bytes | pa.RecordBatch
    lines: Sequence[int]  # Where the records begin, if `parse` needs to know.
    context: bytes = b""  # Of plain text: see `Batch.context`.
    rejects: Sequence[Reject] = ()
    skipped: int = 0  # Entries that hold no text by design, such as redirects.

    @property
    def size(self) -> int:
        content = len(self.content) if isinstance(self.content, bytes) else self.content.nbytes
        return content + sum(len(reject.content) for reject in self.rejects)


@dataclass(frozen=True)
class Records:
    """A parsed block. Plain text has one text of many lines and no `fields`; other formats have a text a record."""

    batch: Batch
    count: int
    fields: pa.RecordBatch | pa.LargeStringArray | None  # A table, or JSON objects as they were written.
    rejects: Sequence[Reject] = field(default=())
    skipped: int = 0


def table_blocks(schema: pa.Schema, entries: Iterable[Row | Reject | None]) -> Iterator[Block]:
    """Gather rows into blocks, at least one. None stands for a skipped entry."""
    rows: list[Row] = []
    rejects: list[Reject] = []
    size = skipped = 0

    def block() -> Block:
        return Block(table_of(schema, [row.cells for row in rows]), [row.line for row in rows], b"", rejects, skipped)

    for entry in entries:
        if size >= BLOCK_BYTES:
            yield block()
            rows, rejects, size, skipped = [], [], 0, 0
        if entry is None:
            skipped += 1
        elif isinstance(entry, Row):
            rows.append(entry)
            size += entry.size
        else:
            rejects.append(entry)
            size += len(entry.content)
    yield block()


def table_of(schema: pa.Schema, rows: Sequence[Sequence[object]]) -> pa.RecordBatch:
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    arrays = [pa.array(cells, column.type) for cells, column in zip(columns, schema, strict=True)]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def parse_table(block: Block, source: Source) -> Records:
    table: pa.RecordBatch = block.content
    texts = Strings.from_arrow(table.column(text_column(table.schema.names, source.options.text_field) or 0))
    return Records(Batch(texts, source.options.wrapped), len(table), table, block.rejects, block.skipped)


def text_column(names: Sequence[str], wanted: str) -> int | None:
    """Find a column by its exact name, or else whatever the letter case and the spaces around it."""
    if wanted in names:
        return names.index(wanted)
    loose = [name.strip().casefold() for name in names]
    return loose.index(wanted.casefold()) if wanted.casefold() in loose else None


def no_text_field(wanted: str, names: Iterable[str], option: str = "--text-field") -> str:
    shown = ", ".join(repr(name[:40]) for name in list(names)[:12])
    return f"there is no field {wanted!r}, only {shown or 'none'}; name the one with the text by {option}"
