"""Arrow columns as JSON, a column at a time."""

import base64
from collections.abc import Sequence

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from pwsd.arrays import Bytes, Longs
from pwsd.jit import inline, kernel
from pwsd.strings import Strings

_STRING = pa.large_string()
_SPACE, _QUOTE, _BACKSLASH = b' "\\'
_LONGEST_ESCAPE = 6
_SPELLINGS = [orjson.dumps(chr(byte))[1:-1] for byte in range(_BACKSLASH + 1)]
_ESCAPES = np.array([list(spelling.ljust(_LONGEST_ESCAPE)) for spelling in _SPELLINGS], np.uint8)
_ESCAPE_SIZES = np.array([*map(len, _SPELLINGS)], np.uint8)


def json_objects(table: pa.RecordBatch) -> pa.LargeStringArray:
    """Return each row as a JSON object."""
    return concatenated([*json_members(table), "}"])


def json_members(table: pa.RecordBatch) -> list[pa.Array | str]:
    """Return the parts of each row's object, up to its closing brace."""
    parts: list[pa.Array | str] = []
    for name, column in zip(table.schema.names, table.columns, strict=True):
        parts += [("," if parts else "{") + json_key(name), json_values(column)]
    return parts


def json_key(name: str) -> str:
    return orjson.dumps(name).decode() + ":"


def json_values(column: pa.Array) -> pa.LargeStringArray:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return json_values(column.dictionary_decode())
    if kind in (pa.string(), _STRING, pa.string_view()):
        values = _quoted(column.cast(_STRING))
    elif pa.types.is_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_decimal(kind):
        values = column.cast(_STRING)
    elif pa.types.is_temporal(kind):  # Python's own types would lose nanoseconds.
        values = _quoted(pc.replace_substring(column.cast(_STRING), " ", "T", max_replacements=1))
    elif pa.types.is_struct(kind) and kind.num_fields:
        fields = pa.RecordBatch.from_arrays(column.flatten(), [field.name for field in kind])
        values = pc.if_else(column.is_valid(), json_objects(fields), None)
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind):
        lists = column.cast(pa.large_list(kind.value_field))
        start, end = lists.offsets[0].as_py(), lists.offsets[-1].as_py()
        lists = pa.LargeListArray.from_arrays(pc.subtract(lists.offsets, start), json_values(lists.values[start:end]))
        joined = concatenated(["[", pc.binary_join(lists, pa.scalar(",", _STRING)), "]"])
        values = pc.if_else(column.is_valid(), joined, None)
    else:
        values = pa.array([orjson.dumps(value, _as_string) for value in column.to_pylist()], _STRING)
    return values.fill_null("null") if values.null_count else values


def concatenated(parts: Sequence[pa.Array | str]) -> pa.LargeStringArray:
    """Join columns and constants, row by row."""
    typed = (pa.scalar(part, _STRING) if isinstance(part, str) else part for part in (*parts, ""))
    return pc.binary_join_element_wise(*typed)


def content_of(strings: pa.LargeStringArray) -> memoryview:
    """Return the strings' bytes, end to end."""
    return Strings.from_arrow(strings).data.data


def json_strings(strings: Strings) -> pa.LargeStringArray:
    return Strings(*_quote(strings.data, strings.offsets, _ESCAPES, _ESCAPE_SIZES)).to_arrow()


def _quoted(strings: pa.LargeStringArray) -> pa.LargeStringArray:
    quoted = json_strings(Strings.from_arrow(strings.fill_null("") if strings.null_count else strings))
    return pc.if_else(strings.is_valid(), quoted, None) if strings.null_count else quoted


@kernel
def _quote(data: Bytes, offsets: Longs, escapes: Bytes, escape_sizes: Bytes) -> tuple[Bytes, Longs]:
    room = len(data) + 2 * len(offsets)
    for byte in data:
        room += _LONGEST_ESCAPE * _needs_escape(byte)
    quoted, quoted_offsets, size = np.empty(room, np.uint8), np.empty(len(offsets), np.int64), np.uint64(0)
    quoted_offsets[0], one = 0, np.uint64(1)
    for text in range(1, len(offsets)):
        quoted[size] = _QUOTE
        size += one
        for byte in data[offsets[text - 1] : offsets[text]]:
            if _needs_escape(byte):
                for at in range(escape_sizes[byte]):
                    quoted[size] = escapes[byte, at]
                    size += one
            else:
                quoted[size] = byte
                size += one
        quoted[size] = _QUOTE
        size += one
        quoted_offsets[text] = size
    return quoted[:size], quoted_offsets


@inline
def _needs_escape(byte: int) -> bool:
    return (byte < _SPACE) | (byte == _QUOTE) | (byte == _BACKSLASH)


def _as_string(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
