"""Merge runs into fewer runs, and finally into shards."""

from collections.abc import Iterable, Iterator, Sequence

from pwsd.formats.files import create, open_raw
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.strings import Strings
from pwsd.learning.corpus.counting import SHARDS, with_head_sections
from pwsd.tables.counts import Counts, merge_counts, split_by_shard
from pwsd.tables.pruning import commonest_heads, most_frequent, with_heads
from pwsd.tables.runs import merge_sorted, read_section, write_run
from pwsd.tables.shards import write_shard
from pwsd.tasks.settings import CorpusSettings


def gather_small_runs(runs: Sequence[str], target: str) -> None:
    """Merge runs that are not split by shard, and together fit in memory, into one that is."""
    blocks = [block for run in runs for block in _section(run, 0)]
    with create(target) as file:
        write_run(file, with_head_sections(split_by_shard(merge_counts(blocks), SHARDS)))


def merge_runs(runs: Sequence[str], target: str, rows_in_memory: int) -> None:
    with create(target) as file:
        write_run(file, (_merged(runs, section, rows_in_memory) for section in range(2 * SHARDS)))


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
) -> dict[str, int]:
    """Write a shard. Return its number of rows, and the count below which entries were dropped.

    `limit` is for the entries of all shards. Only a limit on the number of heads needs `heads`, chosen from all shards.
    """
    kept_heads = KeyIndex.of(
        (choose_heads(runs, settings, rows_in_memory, [shard]) if heads is None else heads).hashes()
    )
    blocks: Iterable[Counts] = (with_heads(block, kept_heads) for block in _merged(runs, 2 * shard, rows_in_memory))
    min_count = 1
    if limit:
        blocks, min_count = most_frequent(blocks, limit // SHARDS, side_positions)
    with create(target) as file:
        rows = write_shard(file, blocks, single_words=settings.scorer == "pwsd")
    return {"rows": rows, "min_count": min_count}


def _merged(runs: Sequence[str], section: int, rows_in_memory: int) -> Iterator[Counts]:
    return merge_sorted([_section(run, section) for run in runs], rows_in_memory)


def _section(run: str, section: int) -> Iterator[Counts]:
    with open_raw(run) as file:
        yield from read_section(file, section)
