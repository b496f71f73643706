"""JSON Lines. A record that was JSON already keeps its bytes, and the new fields follow its last one."""

import json
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pwsd.annotating.records import annotations_to_json
from pwsd.annotating.rewrite import rewrite
from pwsd.annotating.writers.base import Annotated, Layout
from pwsd.formats.batch import Places
from pwsd.formats.files import create
from pwsd.formats.json_encoding import comma_separated, concatenated, content_of, json_key, json_members, json_strings


def write(path: str, blocks: Iterable[Annotated], layout: Layout) -> None:
    with create(path, layout.compression) as file:
        for block in blocks:
            if block.records.count:
                file.write(content_of(_lines(block.with_fields(layout.text_field), layout)))


def _lines(block: Annotated, layout: Layout) -> pa.LargeStringArray:
    batch, places = block.records.batch, block.records.places
    fields: pa.RecordBatch | pa.LargeStringArray = block.records.fields
    if isinstance(fields, pa.RecordBatch):
        layout.check_unused(fields.schema.names)
        parts = json_members(fields)
    else:
        _check_objects(fields, layout)
        parts = [pc.binary_slice(fields.view(pa.large_binary()), 0, -1).view(pa.large_string())]
    parts += ["," + json_key(layout.added[0]), annotations_to_json(batch, block.found, places).to_arrow()]
    if layout.rewrites:
        parts += ["," + json_key(layout.added[1]), _by_path(json_strings(rewrite(batch, block.found)), places)]
    return concatenated([*parts, "}\n"])


def _by_path(texts: pa.LargeStringArray, places: Places | None) -> pa.LargeStringArray:
    """Return an object of each record's texts, or the sole text of a plain field."""
    if places is None:
        return texts
    is_plain = np.diff(places.paths.offsets) == 0
    members = pc.if_else(is_plain, texts, concatenated([json_strings(places.paths), ":", texts]))
    joined = comma_separated(members, places.first)
    plain_before = np.append(0, is_plain.cumsum())
    return pc.if_else(np.diff(plain_before[places.first]) > 0, joined, concatenated(["{", joined, "}"]))


def _check_objects(objects: pa.LargeStringArray, layout: Layout) -> None:
    """Only an object that spells a new name somewhere is parsed, to see whether that is one of its own fields."""
    content = content_of(objects).tobytes()
    for spelling in {json.dumps(name, ensure_ascii=escaped) for name in layout.added for escaped in (True, False)}:
        if spelling.encode() in content:
            for written in objects.filter(pc.match_substring(objects, spelling)).to_pylist():
                layout.check_unused(json.loads(written, parse_int=float))
