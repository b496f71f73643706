"""Arrow columns as JSON, a column at a time."""

import base64
from collections.abc import Sequence

import orjson
import pyarrow as pa
import pyarrow.compute as pc

_STRING = pa.large_string()


def json_objects(table: pa.RecordBatch) -> pa.LargeStringArray:
    """Return each row as a JSON object."""
    parts: list[pa.Array | str] = []
    for name, column in zip(table.schema.names, table.columns, strict=True):
        parts += [("," if parts else "{") + json_key(name), json_values(column)]
    return concatenated([*parts, "}"])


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


def _quoted(strings: pa.LargeStringArray) -> pa.LargeStringArray:
    from pwsd.strings import Strings

    quoted = json_strings(Strings.from_arrow(strings.fill_null("") if strings.null_count else strings)).to_arrow()
    return pc.if_else(strings.is_valid(), quoted, None) if strings.null_count else quoted


def _as_string(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
