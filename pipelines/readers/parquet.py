"""Parquet. A row's number stands in for its line."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pwsd.errors import InputError

from ..json_encoding import json_objects
from .base import (
    BLOCK_BYTES,
    MAX_RECORD_BYTES,
    MAX_SET_ASIDE_BYTES,
    Block,
    Reject,
    Source,
    no_text_field,
    table_of,
    text_column,
)
from .base import parse_table as parse
from .decoding import fault_of

__all__ = ["blocks", "parse"]

_MOST_ROWS = 4096  # A column of repeated values is far larger in memory than the file says.
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.null())


def blocks(stream: BinaryIO, source: Source) -> Iterator[Block]:
    if not stream.seekable():
        raise InputError(f"{source.path} is a Parquet file within an archive; unpack it first.")
    try:
        file = pq.ParquetFile(stream, buffer_size=BLOCK_BYTES, pre_buffer=False, page_checksum_verification=True)
        column, row = _text_column(file.schema_arrow, source), 1
        for rows in _batches(file, source):
            yield _block(rows, column, row, source)
            row += len(rows)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"{source.path} is truncated, damaged or no Parquet file ({cause}); copy it again.") from None
    if row == 1:
        yield Block(table_of(file.schema_arrow, []), [])


def _text_column(schema: pa.Schema, source: Source) -> int:
    wanted = source.options.text_field
    if (column := text_column(schema.names, wanted)) is None:
        raise InputError(f"In {source.path} {no_text_field(wanted, schema.names)}.")
    kind = schema.field(column).type
    if (kind.value_type if pa.types.is_dictionary(kind) else kind) not in _TEXT_TYPES:
        raise InputError(f"In {source.path} the field {wanted!r} holds {kind}; name one of strings by --text-field.")
    return column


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


def _block(rows: pa.RecordBatch, column: int, first: int, source: Source) -> Block:
    texts, numbers = rows.column(column).cast(pa.large_binary()), range(first, first + len(rows))
    longest = pc.max(pc.binary_length(texts)).as_py() or 0
    if not texts.null_count and longest <= MAX_RECORD_BYTES and _are_strings(texts):
        return Block(rows, numbers)
    if longest > MAX_SET_ASIDE_BYTES:
        raise source.endless_record(first + int(np.nanargmax(pc.binary_length(texts).to_numpy(zero_copy_only=False))))
    null = f"the field {source.options.text_field!r} is null"
    reasons = [null if text is None else fault_of(text, source) for text in texts.to_pylist()]
    rejects = [
        Reject(number, reason, _as_json(rows.slice(at, 1), column, texts.slice(at, 1)))
        for at, (number, reason) in enumerate(zip(numbers, reasons, strict=True))
        if reason
    ]
    kept = [number for number, reason in zip(numbers, reasons, strict=True) if not reason]
    return Block(rows.filter(pa.array([not reason for reason in reasons])), kept, b"", rejects)


def _are_strings(texts: pa.LargeBinaryArray) -> bool:
    try:
        texts.cast(pa.large_string())
    except pa.ArrowInvalid:
        return False
    return True


def _as_json(row: pa.RecordBatch, column: int, text: pa.LargeBinaryArray) -> bytes:
    """A row has no bytes of its own, so write it as a line of JSON, with the text's bytes as they are."""
    [written] = json_objects(row.set_column(column, row.schema.names[column], text.view(pa.large_string())))
    return written.as_buffer().to_pybytes() + b"\n"
