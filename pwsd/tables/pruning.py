"""Which rows a large table keeps."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pwsd.kernels.arrays import Longs
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings
from pwsd.tables.counts import HEAD_COLUMN, Counts


def commonest_heads(head_counts: Iterable[Counts], min_examples: int, limit: int | None) -> Strings:
    """Return the heads to keep, given blocks of their `HEAD` rows. Of equals, the first in byte order stays."""
    heads, totals = [Strings.of(())], [np.empty(0, np.int64)]
    for block in head_counts:
        sizes, total = block.entry_totals()
        enough = total >= min_examples
        heads.append(block.strings.take(block.ids[HEAD_COLUMN, (np.cumsum(sizes) - 1)[enough]]))
        totals.append(total[enough])
    kept = Strings.joined(heads)
    if limit is None:
        return kept
    ranked = pa.table({"total": np.concatenate(totals), "head": kept.to_arrow()})
    return kept.take(
        pc.sort_indices(ranked, [("total", "descending"), ("head", "ascending")]).to_numpy()[:limit].astype(np.int64)
    )


def with_heads(counts: Counts, heads: KeyIndex) -> Counts:
    """Keep the rows of these heads, and the back-off rows."""
    is_kept = heads.find(counts.strings.hashes()) >= 0
    is_kept[0] = True
    return counts.take(is_kept[counts.ids[HEAD_COLUMN]])


def most_frequent(blocks: Iterable[Counts], max_entries: int, spared: Sequence[str]) -> tuple[list[Counts], int]:
    """Find the lowest count that leaves at most so many entries, besides those at the spared positions.

    Return the entries that reach it, and that count. Neither depends on where the blocks were cut.
    """

    def reaching(block: Counts) -> tuple[Counts, Longs]:
        sizes, totals = block.entry_totals()
        is_spared = np.zeros(len(sizes), np.bool_)
        for position in spared:
            is_spared |= block.rows_at(position)[np.cumsum(sizes) - 1]
        enough = totals >= min_count
        return block.take(np.repeat(enough | is_spared, sizes)).compacted(), totals[enough & ~is_spared]

    kept: list[Counts] = []
    kept_totals, min_count = np.empty(0, np.int64), 1
    for block in blocks:
        block, totals = reaching(block)
        kept, kept_totals = [*kept, block], np.concatenate([kept_totals, totals])
        if len(kept_totals) > max_entries:
            min_count = int(np.partition(kept_totals, -max_entries - 1)[-max_entries - 1]) + 1
            kept, kept_totals = [reaching(block)[0] for block in kept], kept_totals[kept_totals >= min_count]
    return kept, min_count
