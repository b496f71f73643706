"""Parquet. A row's number stands in for its line."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pwsd.errors import InputError
from pwsd.formats.json_encoding import json_objects
from pwsd.formats.parquet_footer import readable, with_opaque_types
from pwsd.formats.readers.base import (
    BLOCK_BYTES,
    MAX_RECORD_BYTES,
    MAX_SET_ASIDE_BYTES,
    Block,
    Records,
    Reject,
    Source,
    parse_table,
    texts_of_table,
    without_rows,
)
from pwsd.formats.readers.columns import Texts, text_column
from pwsd.formats.readers.decoding import are_utf8, fault_of

_MOST_ROWS = 4096  # A column of repeated values is far larger in memory than the file says.


def blocks(stream: BinaryIO, source: Source) -> Iterator[Block]:
    if not stream.seekable():
        raise InputError(f"{source.path} is a Parquet file that was compressed as a whole; unpack it first.")
    try:
        metadata, row = pq.read_metadata(stream), 1
        options = {"buffer_size": BLOCK_BYTES, "pre_buffer": False, "page_checksum_verification": True}
        file = pq.ParquetFile(stream, metadata=readable(metadata), **options)
        schema = with_opaque_types(file.schema_arrow, metadata)
        for rows in _batches(file, source):
            yield Block(rows if rows.schema == schema else rows.cast(schema), range(row, row := row + len(rows)))
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"{source.path} is truncated, damaged or no Parquet file ({cause}); copy it again.") from None
    if row == 1:
        yield Block(pa.record_batch([pa.nulls(0, field.type) for field in schema], schema), [])


def parse(block: Block, source: Source) -> Records:
    table: pa.RecordBatch = block.content
    reasons = _faults(texts_of_table(table, source), block, source)
    rejects = {
        row: Reject(block.lines[row], why, _as_json(table[row : row + 1], source)) for row, why in reasons.items()
    }
    return parse_table(without_rows(block, rejects), source)


def _batches(file: pq.ParquetFile, source: Source) -> Iterator[pa.RecordBatch]:
    row = 1
    for number in range(file.num_row_groups):
        group = file.metadata.row_group(number)
        row_bytes = group.total_byte_size // max(group.num_rows, 1) + 1
        if row_bytes > MAX_SET_ASIDE_BYTES:
            raise source.endless_record(row)
        size = max(1, min(_MOST_ROWS, BLOCK_BYTES // row_bytes))
        for rows in file.iter_batches(size, [number], use_threads=False):
            step = max(1, len(rows) // max(1, rows.nbytes // BLOCK_BYTES))
            for start in range(0, len(rows), step):  # A mere slice would take the whole batch along when pickled.
                yield rows if step == len(rows) else pa.concat_batches([rows.slice(start, step)])
        row += group.num_rows


def _faults(found: Texts, block: Block, source: Source) -> dict[int, str]:
    """Say of each row that cannot be read, why."""
    is_null = np.ones(len(block.lines), np.bool_)
    is_null[found.rows] = is_null[found.textless] = False
    reasons = dict.fromkeys(np.flatnonzero(is_null).tolist(), f"the field {source.options.fields[0]!r} is null")
    lengths = pc.binary_length(found.texts).to_numpy()
    if (longest := lengths.max(initial=0)) > MAX_SET_ASIDE_BYTES:
        raise source.endless_record(block.lines[found.rows[lengths.argmax()]])
    if longest > MAX_RECORD_BYTES or not are_utf8(found.texts):
        texts = zip(found.rows.tolist(), found.texts.to_pylist(), strict=True)
        reasons |= {row: reason for row, text in texts if (reason := fault_of(text, source))}
    return reasons


def _as_json(row: pa.RecordBatch, source: Source) -> bytes:
    """A row has no bytes of its own, so write it as a line of JSON, with the texts' bytes as they are."""
    for field in source.options.fields:
        at = text_column(row.schema.names, field)
        if at is not None and not row.field(at).type.num_fields:
            row = row.set_column(at, row.field(at).name, row.column(at).cast(pa.large_binary()).view(pa.large_string()))
    [written] = json_objects(row)
    return written.as_buffer().to_pybytes() + b"\n"
