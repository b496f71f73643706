"""Runs: sorted counts spilled to a file, a section for each shard, and their merging in bounded memory."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import numpy as np
import orjson
import pyarrow as pa

from pwsd.formats.schema import arrow_schema
from pwsd.kernels.strings import Strings
from pwsd.tables.counts import Counts, merge_counts

BLOCK_ROWS = 1 << 16
_SCHEMA = arrow_schema("run")
QUICK, SMALL = (pa.ipc.IpcWriteOptions(compression=pa.Codec(name, 1), use_threads=False) for name in ("lz4", "zstd"))


def write_run(file: BinaryIO, sections: Iterable[Iterable[Counts]], packing: pa.ipc.IpcWriteOptions = QUICK) -> None:
    """Write one Arrow batch a block, and last an empty one that says where each section ends."""
    ends, written = [], 0
    with pa.ipc.new_file(file, _SCHEMA, options=packing) as writer:
        for section in sections:
            for block in (block for counts in section for block in counts.blocks(BLOCK_ROWS)):
                writer.write_batch(_as_batch(block))
                written += 1
            ends.append(written)
        writer.write_batch(pa.RecordBatch.from_pylist([], _SCHEMA), {"section_ends": orjson.dumps(ends)})


def read_section(file: BinaryIO, section: int) -> Iterator[Counts]:
    reader = pa.ipc.open_file(file, options=pa.ipc.IpcReadOptions(use_threads=False))
    _, closing = reader.get_batch_with_custom_metadata(reader.num_record_batches - 1)
    bounds = [0, *orjson.loads(closing["section_ends"])]
    for number in range(bounds[section], bounds[section + 1]):
        yield _as_counts(reader.get_batch(number))


def _as_batch(block: Counts) -> pa.RecordBatch:
    """Each column of numbers takes the narrowest type that holds it, which makes it far quicker to compress."""
    numbers = [np.diff(block.strings.offsets), *block.ids, block.count]
    narrow = [column.astype(np.min_scalar_type(column.max())).tobytes() for column in numbers]
    columns = [len(block.strings)], [len(block)], [block.strings.data.tobytes()], [narrow]
    return pa.record_batch(list(columns), schema=_SCHEMA)


def _as_counts(batch: pa.RecordBatch) -> Counts:
    strings, rows, text, narrow = (column[0] for column in batch.columns)
    buffers = [column.as_buffer() for column in narrow.values]
    sizes = [strings.as_py(), *[rows.as_py()] * (len(buffers) - 1)]
    lengths, *ids, count = (
        np.frombuffer(data, f"<u{data.size // size}") for data, size in zip(buffers, sizes, strict=True)
    )
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return Counts(
        Strings(np.frombuffer(text.as_buffer(), np.uint8), offsets), np.array(ids, np.int32), count.astype(np.int64)
    )


def merge_sorted(sources: Sequence[Iterator[Counts]], rows_in_memory: int) -> Iterator[Counts]:
    """Merge streams of blocks, each in order and cut between entries, into one such stream."""
    share = min(rows_in_memory // max(len(sources), 1), BLOCK_ROWS)  # More would only miss the cache more.
    waiting: list[list[Counts]] = [[] for _ in sources]
    while True:
        horizons = [_refill(blocks, source, share) for blocks, source in zip(waiting, sources, strict=True)]
        # Every row up to the nearest horizon has been read.
        horizon = min(filter(None, horizons), default=None)
        ready = [part for blocks in waiting for part in _pop_through(blocks, horizon)]
        if not ready:
            return
        yield merge_counts(ready)


def _refill(blocks: list[Counts], source: Iterator[Counts], rows: int) -> tuple[str, ...] | None:
    """Read on until so many rows wait. Return the last entry read, or None at the source's end."""
    while not blocks or sum(map(len, blocks)) < rows:
        if (block := next(source, None)) is None:
            return None
        blocks += [block] if len(block) else []
    return blocks[-1].entry_at(-1)


def _pop_through(blocks: list[Counts], horizon: tuple[str, ...] | None) -> Iterator[Counts]:
    while blocks and (horizon is None or blocks[0].entry_at(-1) <= horizon):
        yield blocks.pop(0)
    if blocks and horizon and (cut := blocks[0].rows_through(horizon)):
        yield blocks[0].take(slice(cut))
        blocks[0] = blocks[0].take(slice(cut, None))
