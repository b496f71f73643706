"""Annotate tables in memory, a block of rows at a time."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa

from pwsd.annotating.annotator import Annotator
from pwsd.annotating.writers.parquet import new_columns
from pwsd.errors import InputError, UsageError
from pwsd.formats.batch import Batch
from pwsd.formats.fields import FieldError
from pwsd.formats.markups import MAX_DOCUMENT_BYTES, markup_of
from pwsd.formats.options import WriteOptions
from pwsd.formats.readers.base import BLOCK_BYTES
from pwsd.formats.readers.columns import decoded, text_column, texts_in
from pwsd.formats.readers.decoding import are_utf8
from pwsd.kernels.strings import Strings

_ROWS_FETCHED = 10_000


def annotated_table(table: Any, annotator: Annotator, fields: Sequence[str], prefix: str) -> pa.Table:
    stream = _stream_of(table)
    names = WriteOptions(field_prefix=prefix).added_fields(annotator.rewrites)
    if taken := [name for name in names if name in stream.schema.names]:
        raise UsageError(f"The table already has the column {taken[0]!r}; give the new ones a field_prefix.")
    whole = stream.read_all()
    blocks = [_new_columns(rows, first, annotator, fields) for first, rows in _blocks(_text_columns(whole, fields))]
    for name, chunks in zip(names, zip(*blocks, strict=True), strict=True):
        whole = whole.append_column(name, pa.chunked_array(chunks))
    return whole


def _stream_of(table: Any) -> pa.RecordBatchReader:
    if not hasattr(table, "__arrow_c_stream__") and hasattr(table, "with_format") and not isinstance(table, Mapping):
        table = table.with_format("arrow")  # A Hugging Face dataset.
        table = table[:] if hasattr(table, "__len__") else pa.concat_tables(table.iter(_ROWS_FETCHED))
    if not hasattr(table, "__arrow_c_stream__"):
        raise TypeError(
            f"Give a table that has Arrow's stream interface, not {type(table).__name__}; "
            "collect a lazy frame, and take one split of a DatasetDict."
        )
    try:
        return pa.RecordBatchReader.from_stream(table)
    except (pa.ArrowException, ValueError) as error:
        raise InputError(
            f"The table cannot be read ({error}); give a table whose columns each have one name and type."
        ) from None


def _text_columns(table: pa.Table, fields: Sequence[str]) -> pa.Table:
    """Return the columns that the fields may lie in, so that their chunks can be joined. If none, only names."""
    starts = {start for field in fields for start in accumulate(field.split("."), "{}.{}".format)}
    places = sorted({at for start in starts if (at := text_column(table.column_names, start)) is not None})
    if not places:
        return table.slice(0, 0)

    def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
        if column.null_count == len(column) and pa.types.is_floating(column.type):  # That is how pandas types it.
            return pa.chunked_array([pa.nulls(len(column), pa.string())])
        return pa.chunked_array([*map(decoded, column.chunks)]) if column.num_chunks else column

    return pa.table([plain(table.column(at)) for at in places], [table.column_names[at] for at in places])


def _blocks(table: pa.Table) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Yield each block's first row and its rows, whatever the table's own chunks are. An empty table has one."""
    step = max(len(table) * BLOCK_BYTES // max(table.nbytes, BLOCK_BYTES), 1)
    for first in range(0, max(len(table), 1), step):
        chunks = table.slice(first, step).to_batches()
        empty = pa.record_batch([pa.nulls(0, field.type) for field in table.schema], table.schema)
        yield first, pa.concat_batches(chunks or [empty])


def _new_columns(rows: pa.RecordBatch, first: int, annotator: Annotator, fields: Sequence[str]) -> list[pa.Array]:
    try:
        found = texts_in(rows, fields)
    except FieldError as error:
        raise InputError(f"In the table {str(error).replace('--text-field', 'text_field')}.") from None
    texts, where = Strings.from_arrow(found.texts.view(pa.large_string())), f"from row {first:,} on"
    if not are_utf8(found.texts):
        raise InputError(f"A text {where} is not UTF-8; decode it with its true encoding.")
    if len(too_long := np.flatnonzero(np.diff(texts.offsets) > MAX_DOCUMENT_BYTES)):
        raise InputError(
            f"Row {first + found.rows[too_long[0]]:,} has a text of over {MAX_DOCUMENT_BYTES >> 20} MiB; split it."
        )
    batch = Batch(texts, annotator.options.wrapped, markup=markup_of("", annotator.options.markup))
    places = found.places(len(rows))
    columns = new_columns(batch, annotator.annotate(batch), places, annotator.rewrites)
    if places is None and len(texts) < len(rows):  # A null gets nulls.
        text_of_row = np.full(len(rows), -1)
        text_of_row[found.rows] = np.arange(len(texts))
        return [column.take(pa.array(text_of_row, mask=text_of_row < 0)) for column in columns]
    return columns
