"""The rewritten text alone. Plain text keeps its line ends, and any other record is followed by one.

A record that was set aside leaves an empty line, so that the lines of parallel files stay side by side.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from pwsd.annotating.rewrite import rewrite
from pwsd.annotating.writers.base import Annotated, Layout
from pwsd.formats.files import create
from pwsd.formats.json_encoding import as_lines, content_of
from pwsd.formats.readers.base import Records


def write(path: str, blocks: Iterable[Annotated], layout: Layout) -> None:
    with create(path, layout.compression) as file:
        for block in blocks:
            texts = rewrite(block.records.batch, block.found).to_arrow()
            file.write(content_of(texts) if block.records.fields is None else _lines(texts, block.records, layout))


def _lines(texts: pa.LargeStringArray, records: Records, layout: Layout) -> memoryview:
    if records.rejects:
        gaps = np.repeat([reject.position for reject in records.rejects], len(layout.source.options.fields))
        order = np.insert(np.arange(len(texts)), records.places.first[gaps] if records.places else gaps, -1)
        texts = texts.take(pa.array(order, mask=order < 0)).fill_null("")
    return as_lines(texts)
