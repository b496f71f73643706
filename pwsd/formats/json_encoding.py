"""Arrow columns as JSON, a column at a time."""

import base64
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from pwsd.kernels.arrays import Bytes, Longs
from pwsd.kernels.jit import inline, kernel
from pwsd.kernels.strings import Strings

# Parquet's types that Arrow lacks: see parquet_footer.py.
INT96, INTERVAL = (pa.opaque(pa.binary(12), name, "parquet") for name in ("INT96", "INTERVAL"))

_STRING = pa.large_string()
_JULIAN_DAY_OF_1970, _NANOSECONDS_A_DAY = 2_440_588, 86_400 * 10**9
_FARTHEST_DAY = 10**7  # From 1970. Arrow spells no year past 32767.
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
    elif kind in (INT96, INTERVAL):
        spelled = (_int96_times if kind == INT96 else _intervals)(_fixed_bytes(column.storage))
        values = _quoted(pc.if_else(column.is_valid(), spelled, None))
    elif pa.types.is_temporal(kind):  # Python's own types would lose nanoseconds.
        values = _quoted(_times(column))
    elif pa.types.is_struct(kind) and kind.num_fields:
        fields = pa.RecordBatch.from_arrays(column.flatten(), [field.name for field in kind])
        values = pc.if_else(column.is_valid(), json_objects(fields), None)
    elif is_list(kind) or pa.types.is_map(kind):
        values = pc.if_else(column.is_valid(), _json_arrays(column), None)
    else:
        values = pa.array([orjson.dumps(value, _as_string) for value in column.to_pylist()], _STRING)
    return values.fill_null("null") if values.null_count else values


def is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)


def comma_separated(values: pa.LargeStringArray, first: Longs) -> pa.LargeStringArray:
    """Join `values[first[i] : first[i + 1]]` for each `i`."""
    return pc.binary_join(pa.LargeListArray.from_arrays(first, values), pa.scalar(",", _STRING))


def _json_arrays(column: pa.Array) -> pa.LargeStringArray:
    """A map becomes a list of pairs."""
    lists = column.cast(pa.large_list(column.type.value_field)) if is_list(column.type) else column
    offsets = lists.offsets.to_numpy().astype(np.int64)
    elements = lists.values[offsets[0] : offsets[-1]]
    if is_list(column.type):
        values = json_values(elements)
    else:
        values = concatenated(["[", json_values(elements.field(0)), ",", json_values(elements.field(1)), "]"])
    return concatenated(["[", comma_separated(values, offsets - offsets[0]), "]"])


def _times(column: pa.Array) -> pa.LargeStringArray:
    """DuckDB and PostgreSQL store infinity as the largest number that the type holds."""
    kind = column.type
    if pa.types.is_duration(kind):
        digits = 3 * ("s", "ms", "us", "ns").index(kind.unit)
        counts = column.view(pa.int64()).to_pylist()
        return pa.array(
            [count if count is None else f"PT{Decimal(count).scaleb(-digits):f}S" for count in counts], _STRING
        )
    if not pa.types.is_timestamp(kind) and not pa.types.is_date32(kind):
        return column.cast(_STRING)
    numbers = column.view(pa.int32() if pa.types.is_date32(kind) else pa.int64()).fill_null(0).to_numpy()
    unit: Any = getattr(kind, "unit", "D")
    moments = numbers.astype(np.int64).view(f"datetime64[{unit}]")
    is_infinite = (numbers >= (largest := np.iinfo(numbers.dtype).max)) | (numbers <= -largest)
    is_far = is_infinite | (np.abs(numbers // (np.timedelta64(1, "D") // np.timedelta64(1, unit))) > _FARTHEST_DAY)
    near = pc.if_else(is_far, None, column) if is_far.any() else column
    spelled = pc.replace_substring(near.cast(_STRING), " ", "T", max_replacements=1)
    if not is_far.any():
        return spelled
    finite = np.datetime_as_string(moments[is_far], timezone="UTC" if getattr(kind, "tz", None) else "naive")
    far = np.where(is_infinite[is_far], np.where(numbers[is_far] > 0, "infinity", "-infinity"), finite)
    return pc.replace_with_mask(spelled, pa.array(is_far), pa.array(far.tolist(), _STRING))


def _fixed_bytes(column: pa.FixedSizeBinaryArray) -> Bytes:
    width = column.type.byte_width
    return np.frombuffer(column.buffers()[1] or b"", np.uint8)[column.offset * width :][: len(column) * width]


def _int96_times(data: Bytes) -> pa.LargeStringArray:
    stored = data.view([("nanoseconds", "<i8"), ("day", "<i4")])
    days, nanoseconds = np.divmod(stored["nanoseconds"], _NANOSECONDS_A_DAY)
    dates = pa.array((days + stored["day"] - _JULIAN_DAY_OF_1970).astype(np.int32), pa.date32())
    return concatenated([_times(dates), "T", _times(pa.array(nanoseconds, pa.time64("ns")))])


def _intervals(data: Bytes) -> pa.LargeStringArray:
    stored = data.view("<u4").reshape(-1, 3).tolist()
    return pa.array([f"P{months}M{days}DT{rest // 1000}.{rest % 1000:03}S" for months, days, rest in stored], _STRING)


def concatenated(parts: Sequence[pa.Array | str]) -> pa.LargeStringArray:
    """Join columns and constants, row by row."""
    typed = (pa.scalar(part, _STRING) if isinstance(part, str) else part for part in (*parts, ""))
    return pc.binary_join_element_wise(*typed)


def content_of(strings: pa.LargeStringArray) -> memoryview:
    """Return the strings' bytes, end to end."""
    return Strings.from_arrow(strings).data.data


def as_lines(strings: pa.LargeStringArray) -> memoryview:
    """Return the strings' bytes, each followed by a line end."""
    return content_of(concatenated([strings, "\n"]))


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
