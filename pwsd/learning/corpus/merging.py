"""Merge runs into fewer runs, and finally into shards."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pwsd.errors import InputError
from pwsd.features.slots import ALL_SITES, HEAD
from pwsd.formats.files import create, open_raw, read_bytes
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings
from pwsd.tables.counts import HEAD_COLUMN, LABEL_COLUMN, Counts, merge_counts, split_by_shard
from pwsd.tables.pruning import commonest_heads, most_frequent, with_heads
from pwsd.tables.runs import BLOCK_ROWS, SMALL, merge_sorted, read_section, write_run
from pwsd.tables.shards import as_rows, read_counts, write_shard
from pwsd.tables.table import Entries
from pwsd.tasks.settings import CorpusSettings

SHARDS = 16
_MOST_RUNS_AT_ONCE = 100  # Each is an open file.
_BYTES_OF_MERGED_ROW = 160


def rows_within(memory: int) -> int:
    return memory // _BYTES_OF_MERGED_ROW


def runs_at_once(rows_in_memory: int) -> int:
    return max(2, min(_MOST_RUNS_AT_ONCE, rows_in_memory // BLOCK_ROWS))


def with_head_sections(shards: Iterable[Counts]) -> Iterator[list[Counts]]:
    """Follow each shard with its heads' own rows again, from which the heads to keep are chosen before the merge."""
    for counts in shards:
        yield [counts]
        yield [counts.take(counts.rows_at(HEAD.position) & (counts.ids[HEAD_COLUMN] > 0))]


def gather_small_runs(runs: Sequence[str], target: str) -> None:
    """Merge runs that are not split by shard, and together fit in memory, into one that is."""
    blocks = [block for run in runs for block in _section(run, 0)]
    with create(target) as file:
        write_run(file, with_head_sections(split_by_shard(merge_counts(blocks), SHARDS)))


def merge_runs(runs: Sequence[str], target: str, rows_in_memory: int) -> None:
    with create(target) as file:
        write_run(file, (_merged(runs, section, rows_in_memory) for section in range(2 * SHARDS)), SMALL)


def choose_heads(
    runs: Sequence[str], settings: CorpusSettings, rows_in_memory: int, shards: Iterable[int] = range(SHARDS)
) -> Strings:
    totals = (block for shard in shards for block in _merged(runs, 2 * shard + 1, rows_in_memory))
    return commonest_heads(totals, settings.min_examples, settings.heads)


def merge_shard(
    runs: Sequence[str],
    shard: int,
    target: str,
    heads: Strings | None,
    settings: CorpusSettings,
    limit: int | None,
    side_positions: Sequence[str],
    rows_in_memory: int,
    base: str | None = None,
) -> dict[str, int]:
    """Write a shard. Return its number of rows, and the count below which entries were dropped.

    `limit` is for the entries of all shards. Only a limit on the number of heads needs `heads`, chosen from all shards.
    `base` is the same shard of a model to add to. Its heads and entries all stay, and count towards no limit.
    """
    heads = choose_heads(runs, settings, rows_in_memory, [shard]) if heads is None else heads
    blocks: Iterable[Counts] = _merged(runs, 2 * shard, rows_in_memory)
    if base:
        known = _Known(read_counts(read_bytes(base)))
        heads, blocks = Strings.joined([heads, known.heads()]), map(known.absorb, blocks)
    kept_heads, min_count = KeyIndex.of(heads.hashes()), 1
    blocks = (with_heads(block, kept_heads) for block in blocks)
    if limit:
        blocks, min_count = most_frequent(blocks, limit // SHARDS, side_positions)
    if base:
        blocks = [known.merged_with(list(blocks))]
    with create(target) as file:
        rows = write_shard(file, blocks, single_words=settings.scorer == "pwsd")
    return {"rows": rows, "min_count": min_count}


class _Known:
    """A base's shard, and the new counts of its entries."""

    def __init__(self, base: Counts) -> None:
        self._base, self._absorbed = base, list[Counts]()
        self._index = KeyIndex.of(_entries(base).keys)

    def heads(self) -> Strings:
        return self._base.strings.take(np.unique(self._base.ids[HEAD_COLUMN]))

    def absorb(self, block: Counts) -> Counts:
        """Keep the rows of the base's entries, and return the others."""
        entries = _entries(block)
        is_known = np.repeat(self._index.find(entries.keys) >= 0, np.diff(entries.first))
        self._absorbed.append(block.take(is_known).compacted())
        return block.take(~is_known)

    def merged_with(self, others: Sequence[Counts]) -> Counts:
        merged = merge_counts([self._base, *self._absorbed, *others])
        for label in sorted(_labels(merged) - _labels(self._base)):
            raise InputError(f"The text has the label {label!r}, which the base never saw; build without --base.")
        return merged


def _entries(counts: Counts) -> Entries:
    return Entries.from_rows([as_rows(counts)], len(counts))


def _labels(counts: Counts) -> set[str]:
    """Those of the entry that counts all sites, if it is in this shard."""
    rows = counts.rows_at(ALL_SITES.position) & (counts.ids[HEAD_COLUMN] == 0)
    return set(counts.strings.take(counts.ids[LABEL_COLUMN, rows]).to_list())


def _merged(runs: Sequence[str], section: int, rows_in_memory: int) -> Iterator[Counts]:
    return merge_sorted([_section(run, section) for run in runs], rows_in_memory)


def _section(run: str, section: int) -> Iterator[Counts]:
    with open_raw(run) as file:
        yield from read_section(file, section)
