"""From JSON records to typed columns that lose nothing.

A shape is itself JSON: None for null alone, the name of a plain type, [shape] for a list, {name: shape} for an object.
Arrow's own inference would turn strings into dates and long numbers into floats, and fail on a field of mixed types.
"""

import json
import re
from collections.abc import Iterator
from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.json

from pwsd.formats.json_encoding import as_lines

Shape = Any
MOST_FIELDS = 1000
_IRREGULAR = "json"  # No one type holds such a field, so its column holds the JSON as it was written.
_DEEPEST_COLUMN = 16  # Parquet's readers limit the depth.
_TYPES = {None: pa.null(), "bool": pa.bool_(), "int": pa.int64(), "float": pa.float64(), "string": pa.string()}
_SURROGATE = re.compile("[\ud800-\udfff]")
_EXTREME = re.compile(r"^-?\d{100}|[eE]\+?0*[1-9]\d\d")
_PUNCTUATION = re.compile(r"[ \t\r\n]*[{:,}][ \t\r\n]*")


def read_objects(data: bytes | memoryview, schema: pa.Schema, other_fields: str) -> pa.Table:
    """Parse lines of JSON. `other_fields` is "ignore" or "error". Raises `pa.ArrowInvalid`."""
    reading = pa.json.ReadOptions(use_threads=False, block_size=len(data) + 1)
    parsing = pa.json.ParseOptions(schema, unexpected_field_behavior=other_fields)
    table = pa.json.read_json(pa.BufferReader(data), reading, parsing)
    table.validate(full=True)  # An escape can spell half of a surrogate pair.
    return table


def widened(shape: Shape, objects: pa.LargeStringArray) -> Shape:
    """Return the shape that fits these objects too. It is no dict if they have too many fields."""
    if isinstance(shape, dict) and _IRREGULAR not in _columns(shape).values() and _fits(objects, shape):
        return shape
    for written in objects.to_pylist():
        shape = merged(shape, _shape_of(dict(_DECODER.decode(written)), 0))
    return shape


def merged(one: Shape, other: Shape) -> Shape:
    if one == other or other is None:
        return one
    if one is None:
        return other
    if isinstance(one, dict) and isinstance(other, dict):
        both = one | {name: merged(one.get(name), shape) for name, shape in other.items()}
        return both if len(both) <= MOST_FIELDS else _IRREGULAR
    if isinstance(one, list) and isinstance(other, list):
        return [merged(one[0], other[0])]
    return "float" if (one, other) in (("int", "float"), ("float", "int")) else _IRREGULAR


def table_of_objects(objects: pa.LargeStringArray, shape: Shape) -> pa.Table:
    columns = _columns(shape)
    schema = pa.schema([(name, _type("string" if kind == _IRREGULAR else kind)) for name, kind in columns.items()])
    if not len(objects):
        return schema.empty_table()
    if _IRREGULAR not in columns.values():
        try:
            return read_objects(as_lines(objects), schema, "error")
        except pa.ArrowInvalid:  # A record repeats a name.
            pass
    return read_objects(
        "".join(_regular(written, columns) for written in objects.to_pylist()).encode(), schema, "error"
    )


def _fits(objects: pa.LargeStringArray, shape: Shape) -> bool:
    try:
        read_objects(as_lines(objects), pa.schema(_type(shape, None)), "error")
    except pa.ArrowInvalid:
        return False
    return True


def _whole_number(digits: str) -> int:
    return int(digits[:21])  # Only its size matters here, and Python refuses to read very long ones.


def _fraction(digits: str) -> float | int:
    """One that float64 may not hold counts as a whole number that is too large."""
    return 2**64 if _EXTREME.search(digits) else float(digits)


_DECODER = json.JSONDecoder(parse_int=_whole_number, parse_float=_fraction, object_pairs_hook=tuple)


def _shape_of(value: Any, depth: int) -> Shape:
    if isinstance(value, str):
        return "string" if value.isascii() or not _SURROGATE.search(value) else _IRREGULAR
    if value is None or isinstance(value, bool | float):
        return None if value is None else type(value).__name__
    if isinstance(value, int):
        return "int" if -(2**63) <= value < 2**63 else _IRREGULAR
    if depth > _DEEPEST_COLUMN:
        return _IRREGULAR
    if isinstance(value, list):
        return [reduce(merged, (_shape_of(part, depth + 1) for part in value), None)]
    fields = dict(value)
    if len(fields) < len(value) or len(fields) > MOST_FIELDS or _SURROGATE.search("".join(fields)):
        return _IRREGULAR
    return {name: _shape_of(part, depth + 1) for name, part in fields.items()}


def _columns(shape: Shape) -> dict[str, Shape]:
    return {name: kind if _is_regular(kind) else _IRREGULAR for name, kind in shape.items()}


def _is_regular(shape: Shape) -> bool:
    if isinstance(shape, dict):
        return bool(shape) and all(map(_is_regular, shape.values()))  # Parquet has no struct without fields.
    return _is_regular(shape[0]) if isinstance(shape, list) else shape != _IRREGULAR


def _type(shape: Shape, of_empty_lists: Shape = "string") -> pa.DataType:
    if isinstance(shape, dict):
        return pa.struct([(name, _type(kind, of_empty_lists)) for name, kind in shape.items()])
    if isinstance(shape, list):
        return pa.list_(_type(shape[0] or of_empty_lists, of_empty_lists))  # Arrow misreads lists of the null type.
    return _TYPES[shape]


def _regular(written: str, columns: dict[str, Shape]) -> str:
    """Return an object's line with its irregular fields as strings."""
    members = (
        f"{json.dumps(name)}:{json.dumps(value) if columns[name] == _IRREGULAR and value != 'null' else value}"
        for name, value in dict(_members(written)).items()
    )
    return f"{{{','.join(members)}}}\n"


def _members(written: str) -> Iterator[tuple[str, str]]:
    """Yield the names of an object, each with its value as it was written."""

    def past_punctuation(at: int) -> int:
        return found.end() if (found := _PUNCTUATION.match(written, at)) else at

    at = past_punctuation(0)
    while at < len(written):
        name, at = _DECODER.raw_decode(written, at)
        start = past_punctuation(at)
        end = _DECODER.raw_decode(written, start)[1]
        yield name, written[start:end]
        at = past_punctuation(end)
