"""The column types that Arrow cannot carry from one Parquet file to another, kept by editing the files' footers.

Arrow reads INT96 times into a range that is too small, and writes neither ENUM, INTERVAL nor VARIANT. So such columns
pass through Arrow as their plain bytes. The numbers below are those of parquet.thrift, the format's definition.
"""

import base64
import io
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq
from thrift.protocol.TCompactProtocol import TCompactProtocol
from thrift.Thrift import TType
from thrift.transport.TTransport import TMemoryBuffer

from pwsd.formats.files import PARQUET_START
from pwsd.formats.json_encoding import INT96, INTERVAL

Struct = dict[int, list[Any]]  # By a field's number: its Thrift type and its value.

_SCHEMA, _ROW_GROUPS, _KEY_VALUES = 2, 4, 5  # Of FileMetaData.
_TYPE, _LENGTH, _CHILDREN, _CONVERTED_TYPE, _LOGICAL_TYPE = 1, 2, 5, 6, 10  # Of SchemaElement.
_COLUMNS, _META_DATA, _STATISTICS = 1, 3, 12  # Of RowGroup, ColumnChunk and ColumnMetaData.
_KEY, _VALUE = 1, 2
_INT96, _FIXED_LEN_BYTE_ARRAY, _UTF8, _VARIANT = 3, 7, 0, 16
_PLAIN = {TType.BOOL: "Bool", TType.BYTE: "Byte", TType.I16: "I16", TType.I32: "I32", TType.I64: "I64"}
_PLAIN |= {TType.DOUBLE: "Double", TType.STRING: "Binary"}


def readable(metadata: pq.FileMetaData) -> pq.FileMetaData:
    """Return a footer under which Arrow reads INT96 as its bytes, and ENUM as the strings that it holds."""
    kinds = list(map(_kind, metadata.schema))
    if not {"INT96", "ENUM"} & set(kinds):
        return metadata
    footer = _decoded(metadata)
    for column, (kind, leaf) in enumerate(zip(kinds, _leaves(footer), strict=True)):
        if kind == "INT96":
            _set_type(footer, column, _FIXED_LEN_BYTE_ARRAY)
            leaf[_LENGTH] = [TType.I32, INT96.storage_type.byte_width]
        elif kind == "ENUM":
            leaf.pop(_LOGICAL_TYPE, None)
            leaf[_CONVERTED_TYPE] = [TType.I32, _UTF8]
    return pq.read_metadata(pa.BufferReader(PARQUET_START + _encoded(footer)))


def with_opaque_types(schema: pa.Schema, metadata: pq.FileMetaData) -> pa.Schema:
    """Mark the columns whose twelve bytes are a time or an interval, so that JSON can spell them out."""
    kinds = map(_kind, metadata.schema)

    def marked(field: pa.Field) -> pa.Field:
        kind = field.type
        if isinstance(kind, pa.BaseExtensionType):
            marked(pa.field("", kind.storage_type))  # Only to pass its leaves.
        elif pa.types.is_map(kind):
            kind = pa.map_(marked(kind.key_field), marked(kind.item_field), kind.keys_sorted)
        elif pa.types.is_struct(kind):
            kind = pa.struct(map(marked, kind))
        elif kind.num_fields:
            inner = marked(kind.value_field)
            kind = kind if inner == kind.value_field else pa.list_(inner)
        else:
            kind = {"INT96": INT96, "INTERVAL": INTERVAL}.get(next(kinds), kind)
        return field.with_type(kind)

    has_any = {"INT96", "INTERVAL"} & set(map(_kind, metadata.schema))
    return pa.schema(map(marked, schema), schema.metadata) if has_any else schema


def restore_types(file: BinaryIO, written: pq.FileMetaData, original: pq.FileMetaData, schema: pa.Schema) -> None:
    """Give the first columns of a file just written the original's types. `schema` is what Arrow should see in it."""
    footer, old = _decoded(written), _decoded(original, last=_SCHEMA)
    before = _encoded(footer)
    for column, (source, leaf) in enumerate(zip(_leaves(old), _leaves(footer), strict=False)):
        kind = _kind(original.schema.column(column))
        if kind in ("INT96", "INTERVAL"):
            _set_type(footer, column, source[_TYPE][1])
        if kind in ("INT96", "INTERVAL", "ENUM", "BSON", "TIME"):
            _copy_fields(source, leaf, _LENGTH, _CONVERTED_TYPE, _LOGICAL_TYPE)
    groups = dict(_groups(footer))
    for place, source in _groups(old):
        if _VARIANT in source.get(_LOGICAL_TYPE, (None, ()))[1]:
            _copy_fields(source, groups[place], _LOGICAL_TYPE)
    if _encoded(footer) == before:
        return
    for pair in _list(footer, _KEY_VALUES):
        if pair[_KEY][1] == b"ARROW:schema":
            pair[_VALUE][1] = base64.b64encode(schema.serialize())
    file.seek(-len(before), io.SEEK_END)
    file.truncate()
    file.write(_encoded(footer))


def _kind(column: pq.ColumnSchema) -> str:
    if column.physical_type == "INT96":
        return "INT96"
    return "INTERVAL" if column.converted_type == "INTERVAL" else column.logical_type.type  # Which is UNKNOWN there.


def _list(struct: Struct, field: int) -> list[Any]:
    return struct[field][1][1] if field in struct else []


def _leaves(footer: Struct) -> list[Struct]:
    return [element for element in _list(footer, _SCHEMA)[1:] if not element.get(_CHILDREN, (None, 0))[1]]


def _groups(footer: Struct) -> Iterator[tuple[tuple[int, int], Struct]]:
    """Yield the groups by their first leaf and their size, which do not depend on how lists are spelled."""
    leaves = 0
    for element in _list(footer, _SCHEMA)[1:]:
        if children := element.get(_CHILDREN, (None, 0))[1]:
            yield (leaves, children), element
        else:
            leaves += 1


def _set_type(footer: Struct, column: int, physical_type: int) -> None:
    """The order of such a column's values is undefined, so it can have no statistics."""
    _leaves(footer)[column][_TYPE] = [TType.I32, physical_type]
    for group in _list(footer, _ROW_GROUPS):
        chunk = _list(group, _COLUMNS)[column][_META_DATA][1]
        chunk[_TYPE] = [TType.I32, physical_type]
        chunk.pop(_STATISTICS, None)


def _copy_fields(source: Struct, target: Struct, *fields: int) -> None:
    for field in fields:
        target.pop(field, None)
        if field in source:
            target[field] = source[field]


def _decoded(metadata: pq.FileMetaData, last: int = sys.maxsize) -> Struct:
    metadata.write_metadata_file(stored := io.BytesIO())
    return _read_struct(TCompactProtocol(TMemoryBuffer(stored.getvalue()[len(PARQUET_START) :])), last)


def _encoded(footer: Struct) -> bytes:
    """Return the end of a file: the footer, its length and the format's mark."""
    _write(TCompactProtocol(buffer := TMemoryBuffer()), TType.STRUCT, footer)
    return buffer.getvalue() + len(buffer.getvalue()).to_bytes(4, "little") + PARQUET_START


def _read_struct(protocol: Any, last: int = sys.maxsize) -> Struct:
    struct: Struct = {}
    protocol.readStructBegin()
    while last not in struct and (field := protocol.readFieldBegin())[1] != TType.STOP:
        struct[field[2]] = [field[1], _read(protocol, field[1])]
        protocol.readFieldEnd()
    protocol.readStructEnd()
    return struct


def _read(protocol: Any, kind: int) -> Any:
    if kind == TType.STRUCT:
        return _read_struct(protocol)
    if kind != TType.LIST:
        return getattr(protocol, f"read{_PLAIN[kind]}")()
    element_kind, size = protocol.readListBegin()
    elements = [_read(protocol, element_kind) for _ in range(size)]
    protocol.readListEnd()
    return element_kind, elements


def _write(protocol: Any, kind: int, value: Any) -> None:
    if kind == TType.STRUCT:
        protocol.writeStructBegin("")
        for number, (field_kind, field) in sorted(value.items()):
            protocol.writeFieldBegin("", field_kind, number)
            _write(protocol, field_kind, field)
            protocol.writeFieldEnd()
        protocol.writeFieldStop()
        protocol.writeStructEnd()
    elif kind == TType.LIST:
        protocol.writeListBegin(value[0], len(value[1]))
        for element in value[1]:
            _write(protocol, value[0], element)
        protocol.writeListEnd()
    else:
        getattr(protocol, f"write{_PLAIN[kind]}")(value)
