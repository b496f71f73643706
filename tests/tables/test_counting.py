import io
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pwsd.features.sites import FeatureSet
from pwsd.features.slots import ALL_SITES, HEAD, Feature
from pwsd.model.model import index_shards
from pwsd.tables import runs, shards
from pwsd.tables.counts import count_by_shard, count_sites
from pwsd.tables.grouping import group_rows
from tests.made_sites import make_sites, plain_count

SLOTS = ["L1", "R1", "R2"]
FEATURES = [
    ALL_SITES,
    HEAD,
    Feature("L1", ("L1",)),
    Feature("near", ("R1",), by_head=False),
    Feature("near", ("R2",), by_head=False),
    Feature("L1+R1+R2", ("L1", "R1", "R2"), by_head=False),
]
words = st.sampled_from(["a", "ab", "abc", "b", "é", "日本", "NUM", "!", "any"])
site_rows = st.lists(st.tuples(words, st.sampled_from(["x", "y", None]), *[words | st.none()] * 3), max_size=40)


def shard_bytes(blocks):
    shards.write_shard(file := io.BytesIO(), blocks, single_words=False)
    return file.getvalue()


def stored_rows(shard):
    return [tuple(row.values()) for row in pq.ParquetFile(io.BytesIO(shard)).read().to_pylist()]


def expected_rows(rows):
    counts = plain_count(rows, SLOTS, FEATURES)
    return [(*key, counts[key]) for key in sorted(counts, key=lambda key: [part.encode() for part in key])]


@given(site_rows)
def test_a_shard_holds_the_plain_counts_in_byte_order(rows):
    assert stored_rows(shard_bytes([count_sites(make_sites(rows, SLOTS), FEATURES)])) == expected_rows(rows)


@given(st.lists(site_rows, min_size=1, max_size=4), st.integers(1, 30), st.integers(1, 100))
def test_merged_runs_give_the_bytes_of_one_count(pieces, block_rows, rows_in_memory):
    rows = [row for piece in pieces for row in piece]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runs, "BLOCK_ROWS", block_rows)
        patch.setattr(shards, "ROW_GROUP_ROWS", 17)
        files = [io.BytesIO() for _ in pieces]
        for file, piece in zip(files, pieces, strict=True):
            runs.write_run(file, ([counts] for counts in count_by_shard([make_sites(piece, SLOTS)], FEATURES, 3)))
        merged = [
            shard_bytes(runs.merge_sorted([runs.read_section(file, shard) for file in files], rows_in_memory))
            for shard in range(3)
        ]
        assert merged == [shard_bytes([counts]) for counts in count_by_shard([make_sites(rows, SLOTS)], FEATURES, 3)]
    assert sorted(row for shard in merged for row in stored_rows(shard)) == sorted(expected_rows(rows))


@given(site_rows.filter(lambda rows: any(row[1] for row in rows)), site_rows)
def test_the_index_finds_what_was_counted_and_nothing_else(rows, asked):
    counts = count_sites(make_sites(rows, SLOTS), FEATURES)
    table = index_shards([shard_bytes([counts])], len(counts))
    known = plain_count(rows, SLOTS, FEATURES)
    entries = table.entries(FeatureSet(FEATURES), make_sites(asked, SLOTS))
    for feature, found in zip(FEATURES, entries, strict=True):
        for (head, _, *values), entry in zip(asked, found, strict=True):
            wanted = [key[:3] for key in plain_count([(head, "x", *values)], SLOTS, [feature])]
            assert table.counts_of(entry) == {key[3]: count for key, count in known.items() if key[:3] in wanted}
    assert table.counts_of(table.all_sites_entry) == Counter(row[1] for row in rows if row[1])


def test_rows_too_wide_for_one_word_are_grouped_exactly():
    distinct = np.random.default_rng(0).integers(0, 5000, (9, 3000), dtype=np.int32)
    distinct[:5] %= 2 ** np.arange(5)[:, None] * 300
    columns = np.ascontiguousarray(np.hstack([distinct, distinct[:, ::3]]))
    grouped, counts = group_rows(columns, np.full(columns.shape[1], 2), 5000)
    expected, times = np.unique(columns, axis=1, return_counts=True)
    assert grouped.tolist() == expected.tolist()
    assert counts.tolist() == (2 * times).tolist()


def test_a_dictionary_of_single_words_reads_as_plain_strings():
    rows = [("dog", "x", "b", None, None), ("cat", "y", "b", None, None)]
    shards.write_shard(file := io.BytesIO(), [count_sites(make_sites(rows, SLOTS), FEATURES[2:3])], single_words=True)
    assert stored_rows(file.getvalue()) == [("cat", "L1", "b", "y", 1), ("dog", "L1", "b", "x", 1)]
    assert [str(kind) for kind in pq.read_schema(file).types] == ["string"] * 4 + ["int64"]
