"""Parquet: the input's columns, and the new ones after them."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pwsd.annotating.records import annotations_to_arrow, annotations_type
from pwsd.annotating.rewrite import rewrite
from pwsd.annotating.writers.base import Annotated, Layout
from pwsd.formats.batch import Batch, Places
from pwsd.formats.files import create
from pwsd.formats.grouping import grouped
from pwsd.formats.json_shapes import Shape, table_of_objects
from pwsd.formats.options import PARQUET_CODECS
from pwsd.formats.parquet_footer import restore_types
from pwsd.kernels.strings import Strings
from pwsd.tasks.annotations import Annotations

_ROW_GROUP_BYTES = 24 << 20
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
# Other programs' own lists of the columns. They would hide the new ones, and without them the file's own list counts.
_STALE_SCHEMAS = (b"parquet.avro.schema", b"avro.schema", b"parquet.proto.", b"thrift.descriptor", b"iceberg.schema")
_SPARK_TYPES = {pa.string(): "string", pa.int32(): "integer", pa.float64(): "double"}


def write(path: str, blocks: Iterable[Annotated], layout: Layout) -> None:
    tables = (_table(block, layout) for block in blocks)
    groups = map(pa.concat_tables, grouped(tables, lambda table: table.nbytes, _ROW_GROUP_BYTES))
    first = next(groups, None)
    schema = _schema_without_records(layout) if first is None else first.schema
    schema = schema.with_metadata(_metadata(schema, layout)) if schema.metadata else schema
    # Texts and offsets hardly repeat, and nobody filters on them, so dictionaries and statistics would only cost time.
    texts = {*layout.source.options.fields, *layout.added}
    others = [name for name in schema.names if name not in texts]
    repeating = [f"{layout.added[0]}.list.element.{name}" for name in ("task", "label", "replacement", "field")]
    options = {"use_dictionary": others + repeating, "write_statistics": others, "write_page_checksum": True}
    codec = PARQUET_CODECS[layout.compression]
    footers: list[pq.FileMetaData] = []
    with create(path) as file:
        with pq.ParquetWriter(file, schema, compression=codec, metadata_collector=footers, **options) as writer:
            for group in chain([] if first is None else [first], groups):
                writer.write_table(group)
        if layout.is_parquet:
            _restore_types(file, footers[0], schema, layout)


def _restore_types(file: BinaryIO, footer: pq.FileMetaData, schema: pa.Schema, layout: Layout) -> None:
    with layout.source.open() as stream:
        original = pq.ParquetFile(stream)
        fields = [*original.schema_arrow, *map(schema.field, layout.added)]
        restore_types(file, footer, original.metadata, pa.schema(fields, schema.metadata))


def _metadata(schema: pa.Schema, layout: Layout) -> dict[bytes, bytes]:
    """Spark's list gains the new columns, since only it tells of some types, such as vectors."""
    metadata = {key: value for key, value in schema.metadata.items() if not key.startswith(_STALE_SCHEMAS)}
    with suppress(KeyError, ValueError, TypeError):
        described = json.loads(metadata.pop(_SPARK_SCHEMA))
        described["fields"] += _spark_type(pa.struct(map(schema.field, layout.added)))["fields"]
        metadata[_SPARK_SCHEMA] = json.dumps(described).encode()
    return metadata


def _spark_type(kind: pa.DataType) -> Any:
    if pa.types.is_struct(kind):
        fields = [{"name": one.name, "type": _spark_type(one.type), "nullable": True, "metadata": {}} for one in kind]
        return {"type": "struct", "fields": fields}
    if pa.types.is_map(kind):
        return {"type": "map", "keyType": "string", "valueType": "string", "valueContainsNull": True}
    if pa.types.is_list(kind):
        return {"type": "array", "elementType": _spark_type(kind.value_type), "containsNull": True}
    return _SPARK_TYPES[kind]


def _table(block: Annotated, layout: Layout) -> pa.Table:
    block = block.with_fields(layout.text_field)
    batch, fields = block.records.batch, block.records.fields
    table = pa.table(fields) if isinstance(fields, pa.RecordBatch) else table_of_objects(fields, _shape(layout))
    layout.check_unused(table.schema.names)
    places = block.records.places if isinstance(fields, pa.RecordBatch) else _places_in_json(block, layout)
    for name, column in zip(layout.added, new_columns(batch, block.found, places, layout.rewrites), strict=True):
        table = table.append_column(name, column)
    return table


def new_columns(batch: Batch, found: Sequence[Annotations], places: Places | None, rewrites: bool) -> list[pa.Array]:
    """Return the annotations and, with `rewrites`, the rewritten texts."""
    columns = [annotations_to_arrow(batch, found, places)]
    if rewrites:
        texts = rewrite(batch, found).to_arrow().cast(pa.string())
        if places:
            texts = pa.MapArray.from_arrays(places.first, places.paths.to_arrow().cast(pa.string()), texts)
        columns.append(texts)
    return columns


def _places_in_json(block: Annotated, layout: Layout) -> Places | None:
    """A column has one type, so unless all of a file's records are plain, each text is named."""
    if len(layout.source.options.fields) == 1 and _shape(layout).get(layout.text_field) == "string":
        return None
    count = block.records.count
    places = block.records.places or Places(np.arange(count + 1), Strings.of([""] * count))
    return Places(places.first, Strings.of(path or layout.text_field for path in places.paths.to_list()))


def _shape(layout: Layout) -> Shape:
    return layout.shape or {layout.text_field: "string"}


def _schema_without_records(layout: Layout) -> pa.Schema:
    added = zip(layout.added, [annotations_type(False), pa.string()], strict=False)
    return pa.schema([(layout.text_field, pa.string()), *added])
