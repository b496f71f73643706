"""Counts as Parquet shards. A shard's bytes depend on its rows alone, not on how they arrived."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pwsd.formats.schema import arrow_schema
from pwsd.kernels.arrays import Ints, Mask
from pwsd.kernels.strings import Strings
from pwsd.tables.counts import FIRST_WORD_COLUMN, HEAD_COLUMN, LABEL_COLUMN, POSITION_COLUMN, Counts, join_counts
from pwsd.tables.grouping import Ranking, renumbered

ROW_GROUP_ROWS = 1 << 19
_NAMES = arrow_schema("table").names
_CODED = ["head", "position", "label"]


def shard_name(number: int, shards: int) -> str:
    return f"counts-{number:05}-of-{shards:05}.parquet"


def write_shard(file: BinaryIO, blocks: Iterable[Counts], single_words: bool) -> int:
    """Write blocks that follow each other, and return the number of rows.

    Words of one part repeat from head to head, so a dictionary stores them fastest.
    """
    return _write(file, (_to_arrow(group, single_words) for group in _row_groups(blocks)), single_words, level=1)


def write_kept_rows(file: BinaryIO, shard: bytes, kept: Mask, spared: Sequence[str]) -> int:
    """Write some rows of a shard again, and those at the spared positions, as small as they will go."""
    reader, parts, end = pq.ParquetFile(pa.BufferReader(shard)), [], 0
    for rows in reader.iter_batches(use_threads=False):
        is_spared = pc.is_in(rows["position"], pa.array(spared, pa.string()))
        parts.append(rows.filter(pc.or_(pa.array(kept[end : (end := end + len(rows))]), is_spared)))
    plain = pa.Table.from_batches(parts, reader.schema_arrow).combine_chunks().to_batches(ROW_GROUP_ROWS)
    del parts
    groups = (
        [pc.dictionary_encode(batch[name]) if name in _CODED else batch[name] for name in _NAMES] for batch in plain
    )
    return _write(file, groups, coded_words=False, level=15)


def read_shard(shard: bytes) -> Iterator[pa.RecordBatch]:
    """Yield the rows. Head, position and label are dictionary arrays, and so is word where it is stored as one."""
    layout = pq.read_metadata(pa.BufferReader(shard))
    coded_words = layout.num_row_groups and layout.row_group(0).column(_NAMES.index("word")).has_dictionary_page
    reader = pq.ParquetFile(pa.BufferReader(shard), read_dictionary=[*_CODED, "word"] if coded_words else _CODED)
    for group in range(reader.num_row_groups):
        yield from reader.read_row_group(group, use_threads=False).to_batches()


def rows_with(shard: bytes, column: str, values: Sequence[str]) -> Mask:
    cells = pq.ParquetFile(pa.BufferReader(shard)).read([column], use_threads=False)[column]
    return pc.is_in(cells, pa.array(values, pa.string())).to_numpy()


def read_counts(shard: bytes) -> Counts:
    """Return a shard's rows as they were before they were written."""
    rows = pq.ParquetFile(pa.BufferReader(shard)).read(use_threads=False)
    words = pc.split_pattern(rows["word"].combine_chunks(), " ")
    sizes = pc.list_value_length(words).to_numpy()
    columns = [
        pc.dictionary_encode(column) for column in (*(rows[name].combine_chunks() for name in _CODED), words.flatten())
    ]
    strings = [Strings.of([""]), *(Strings.from_arrow(column.dictionary) for column in columns)]
    firsts = np.cumsum([len(part) for part in strings[:-1]])
    head, position, label, parts = (
        column.indices.to_numpy() + first for column, first in zip(columns, firsts, strict=True)
    )
    ids = np.zeros((FIRST_WORD_COLUMN + sizes.max(initial=1) + 1, len(rows)), np.int32)
    ids[HEAD_COLUMN], ids[POSITION_COLUMN], ids[LABEL_COLUMN] = head, position, label
    ids[FIRST_WORD_COLUMN:LABEL_COLUMN].T[np.arange(sizes.max(initial=1)) < sizes[:, None]] = parts
    # Joining makes the strings distinct and sorted.
    return join_counts([Counts(Strings.joined(strings), ids, rows["count"].to_numpy())])


def as_rows(counts: Counts) -> pa.RecordBatch:
    """Return what `read_shard` would yield for these counts."""
    return pa.record_batch(_to_arrow(counts, single_words=False), schema=_schema(coded_words=False))


def _schema(coded_words: bool) -> pa.Schema:
    coded = [*_CODED, "word"] if coded_words else _CODED
    return pa.schema(
        field.with_type(pa.dictionary(pa.int32(), field.type)) if field.name in coded else field
        for field in arrow_schema("table")
    )


def _write(file: BinaryIO, row_groups: Iterable[list[pa.Array]], coded_words: bool, level: int) -> int:
    schema, rows = _schema(coded_words), 0
    with pq.ParquetWriter(
        file,
        schema,
        store_schema=False,  # So that readers see plain strings.
        compression="zstd",
        compression_level=level,
        use_dictionary=[*_CODED, "word", "count"] if coded_words else [*_CODED, "count"],
        column_encoding=None if coded_words else {"word": "DELTA_BYTE_ARRAY"},
        dictionary_pagesize_limit=1 << 30,
        write_batch_size=1 << 16,
        max_rows_per_page=ROW_GROUP_ROWS,
        write_statistics=False,
    ) as writer:
        for columns in row_groups:
            writer.write_batch(pa.record_batch(columns, schema=schema), ROW_GROUP_ROWS)
            rows += len(columns[0])
    return rows


def _row_groups(blocks: Iterable[Counts]) -> Iterator[Counts]:
    parts: list[Counts] = []
    for block in blocks:
        while len(block) >= (room := ROW_GROUP_ROWS - sum(map(len, parts))):
            yield _as_one([*parts, block.take(slice(room))])
            parts, block = [], block.take(slice(room, None))
        parts += [block] if len(block) else []
    if parts:
        yield _as_one(parts)


def _as_one(parts: list[Counts]) -> Counts:
    return parts[0] if len(parts) == 1 else join_counts([part.compacted() for part in parts])


def _to_arrow(counts: Counts, single_words: bool) -> list[pa.Array]:
    head, position, label = (
        _coded(counts.strings, counts.ids[at]) for at in (HEAD_COLUMN, POSITION_COLUMN, LABEL_COLUMN)
    )
    if single_words:
        word = _coded(counts.strings, counts.ids[FIRST_WORD_COLUMN])
    else:
        strings = counts.strings.to_arrow().cast(pa.string())
        parts = (strings.take(ids) for ids in counts.ids[FIRST_WORD_COLUMN:LABEL_COLUMN])
        word = pc.ascii_rtrim(pc.binary_join_element_wise(*parts, " "), " ")
    return [head, position, word, label, pa.array(counts.count)]


def _coded(strings: Strings, ids: Ints) -> pa.DictionaryArray:
    used = Ranking.of(ids[None], len(strings))
    [codes] = renumbered(ids[None], used.ranks)
    dictionary = strings.take(used.values).to_arrow().cast(pa.string())
    return pa.DictionaryArray.from_arrays(codes, dictionary, safe=False)
