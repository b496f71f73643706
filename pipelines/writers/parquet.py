"""Parquet: the input's columns, and the new ones after them."""

from collections.abc import Iterable, Iterator
from itertools import chain

import pyarrow as pa
import pyarrow.parquet as pq

from pwsd.files import create
from pwsd.records import annotations_to_arrow, annotations_type
from pwsd.rewrite import rewrite

from ..json_shapes import Shape, table_of_objects
from ..options import PARQUET_CODECS
from .base import Annotated, Layout

_ROW_GROUP_BYTES = 24 << 20


def write(path: str, blocks: Iterable[Annotated], layout: Layout) -> None:
    groups = _row_groups(_table(block, layout) for block in blocks)
    first = next(groups, None)
    schema = _schema_without_records(layout) if first is None else first.schema
    # Texts and offsets hardly repeat, and nobody filters on them, so dictionaries and statistics would only cost time.
    texts = {layout.source.options.text_field, *layout.added}
    others = [name for name in schema.names if name not in texts]
    repeating = [f"{layout.added[0]}.list.element.{name}" for name in ("task", "label", "replacement")]
    options = {"use_dictionary": others + repeating, "write_statistics": others, "write_page_checksum": True}
    codec = PARQUET_CODECS[layout.compression]
    with create(path) as file, pq.ParquetWriter(file, schema, compression=codec, **options) as writer:
        for group in chain([] if first is None else [first], groups):
            writer.write_table(group)


def _table(block: Annotated, layout: Layout) -> pa.Table:
    block = block.with_fields(layout.source.options.text_field)
    batch, fields = block.records.batch, block.records.fields
    table = pa.table(fields) if isinstance(fields, pa.RecordBatch) else table_of_objects(fields, _shape(layout))
    layout.check_unused(table.schema.names)
    table = table.append_column(layout.added[0], annotations_to_arrow(batch, block.found))
    if layout.rewrites:
        table = table.append_column(layout.added[1], rewrite(batch, block.found).to_arrow().cast(pa.string()))
    return table


def _row_groups(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    held: list[pa.Table] = []
    size = 0
    for table in tables:
        held.append(table)
        if (size := size + table.nbytes) >= _ROW_GROUP_BYTES:
            yield pa.concat_tables(held)
            held, size = [], 0
    if held:
        yield pa.concat_tables(held)


def _shape(layout: Layout) -> Shape:
    return layout.shape or {layout.source.options.text_field: "string"}


def _schema_without_records(layout: Layout) -> pa.Schema:
    added = zip(layout.added, [annotations_type(), pa.string()], strict=False)
    return pa.schema([(layout.source.options.text_field, pa.string()), *added])
