"""Sorted counts of (head, position, word, label) in memory, and how they are made and merged."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import Feature
from pwsd.kernels.arrays import Bytes, Hashes, Ints, Longs, Mask
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.key_index import KeyIndex, earliest_places
from pwsd.kernels.strings import Strings
from pwsd.tables.grouping import Ranking, group_rows, renumbered
from pwsd.text.utf8 import BYTE_BITS

HEAD_COLUMN, POSITION_COLUMN, FIRST_WORD_COLUMN, LABEL_COLUMN = 0, 1, 2, -1
_PREFIX_BYTES = 8
_HIGH_HALF = np.uint64(32)  # The shift to the bits that choose a shard. The low ones choose a slot of an index.


@dataclass(frozen=True)
class Counts:
    """Distinct rows in the order of their strings. An entry is the rows that differ only in their label."""

    strings: Strings  # Distinct and sorted; the first is empty.
    ids: Ints  # [column, row], places in `strings`: head, position, the parts of the word, label.
    count: Longs

    def __len__(self) -> int:
        return len(self.count)

    def take(self, rows: slice | Mask) -> Counts:
        if isinstance(rows, slice):
            return Counts(self.strings, self.ids[:, rows], self.count[rows])
        return Counts(self.strings, self.ids.compress(rows, axis=1), self.count[rows])

    def compacted(self) -> Counts:
        """Drop the strings that no row uses."""
        used = Ranking.of(self.ids, len(self.strings), with_zero=True)
        return Counts(self.strings.take(used.values), renumbered(self.ids, used.ranks), self.count)

    def entry_at(self, row: int) -> tuple[str, ...]:
        return tuple(self.strings[place] for place in self.ids[:LABEL_COLUMN, row])

    def rows_through(self, entry: tuple[str, ...]) -> int:
        """Return how many rows belong to this entry or to earlier ones."""
        return bisect_right(range(len(self)), entry, key=self.entry_at)

    def entry_totals(self) -> tuple[Longs, Longs]:
        """Return each entry's number of rows and its summed count."""
        is_first = np.ones(len(self), np.bool_)
        is_first[1:] = (self.ids[:LABEL_COLUMN, 1:] != self.ids[:LABEL_COLUMN, :-1]).any(axis=0)
        firsts = np.flatnonzero(is_first)
        return np.diff(firsts, append=len(self)), np.add.reduceat(self.count, firsts)

    def rows_at(self, position: str) -> Mask:
        place = bisect_left(range(len(self.strings) - 1), position, key=self.strings.__getitem__)
        return self.ids[POSITION_COLUMN] == (place if self.strings[place] == position else -1)

    def blocks(self, rows: int) -> Iterator[Counts]:
        """Cut into self-contained blocks of about so many rows, between entries."""
        start = 0
        while start < len(self):
            end = min(start + rows, len(self))
            while end < len(self) and (self.ids[:LABEL_COLUMN, end] == self.ids[:LABEL_COLUMN, end - 1]).all():
                end += 1
            yield self.take(slice(start, end)).compacted()
            start = end


def count_sites(sites: Sites, features: Sequence[Feature]) -> Counts:
    """Count the features of the sites that have a label."""
    return next(count_by_shard([sites], features, shards=1))


def count_by_shard(batches: list[Sites], features: Sequence[Feature], shards: int) -> Iterator[Counts]:
    """Yield each shard's counts. A row's shard is a hash of its head, or else of its word's first part.

    The list is emptied on the way, to free its memory.
    """
    feature_set = FeatureSet(features)
    slots = feature_set.slot_numbers(batches[0].slots)
    slots = np.pad(slots, ((0, 0), (0, int(not feature_set.width))), constant_values=-1)
    positions = Strings.of(feature.position for feature in features)
    strings, hashes, _ = _distinct_sorted([positions, *(sites.spellings() for sites in batches)])
    places, shard_of = KeyIndex.of(hashes), _shard_of(hashes, shards)
    site_ids = _site_ids(batches, places, shard_of)
    head, label = len(site_ids) - 3, len(site_ids) - 2
    # Where each column of a feature's rows comes from. The padding -1 points to the empty string.
    sources = np.column_stack([np.where(feature_set.by_head, head, -1), slots, np.full(len(slots), label)])
    leading = np.where(feature_set.by_head, head, slots[:, 0]).tolist()
    sites_of = {source: _by_shard(shard_of[site_ids[source]], shards) for source in set(leading)}
    position_ids = places.find(feature_set.positions)

    def counted(shard: int, chosen: Longs) -> tuple[Ints, Longs]:
        members = [sites_of[leading[feature]][shard] for feature in chosen]
        rows, end = np.empty((sources.shape[1] + 1, sum(map(len, members))), np.int32), 0
        for feature, sites in zip(chosen, members, strict=True):
            end = _add_rows(rows, end, site_ids, sites, sources[feature], position_ids[feature])
        return group_rows(rows[:, :end], None, len(strings))

    # Back-off rows sort first. Apart, the rows of each kind are narrow enough to sort fast.
    kinds = [np.flatnonzero(feature_set.by_head == by_head) for by_head in np.unique(feature_set.by_head)]
    for shard in range(shards):
        ids, count = zip(*(counted(shard, chosen) for chosen in kinds), strict=True)
        yield Counts(strings, np.concatenate(ids, axis=1), np.concatenate(count))


def split_by_shard(counts: Counts, shards: int) -> Iterator[Counts]:
    heads, words = counts.ids[HEAD_COLUMN], counts.ids[FIRST_WORD_COLUMN]
    shard_of_row = _shard_of(counts.strings.hashes(), shards)[np.where(heads > 0, heads, words)]
    return (counts.take(shard_of_row == shard) for shard in range(shards))


def merge_counts(parts: Sequence[Counts]) -> Counts:
    joined = join_counts(parts)
    return Counts(joined.strings, *group_rows(joined.ids, joined.count, len(joined.strings)))


def join_counts(parts: Sequence[Counts]) -> Counts:
    """Put rows one after another, over one list of strings."""
    strings, _, places = _distinct_sorted([part.strings for part in parts])
    ids = np.zeros((max(len(part.ids) for part in parts), sum(map(len, parts))), np.int32)
    row = 0
    for part, new_places in zip(parts, places, strict=True):
        target = ids[:, row : row + len(part)]
        renumbered(part.ids[:LABEL_COLUMN], new_places, target[: len(part.ids) - 1])
        renumbered(part.ids[LABEL_COLUMN:], new_places, target[LABEL_COLUMN:])
        row += len(part)
    return Counts(strings, ids, np.concatenate([part.count for part in parts]))


def _distinct_sorted(parts: Sequence[Strings]) -> tuple[Strings, Hashes, list[Ints]]:
    """Return all the strings and the empty one, their hashes, and where each part's strings went."""
    given = Strings.joined([Strings.of([""]), *parts])
    hashes = given.hashes()
    first_seen = earliest_places(hashes)
    firsts = np.flatnonzero(first_seen == np.arange(len(given)))
    firsts = firsts[_byte_order(given.take(firsts))]
    places = np.empty(len(given), np.int32)
    places[firsts] = np.arange(len(firsts))
    ends = np.cumsum([len(part) for part in parts])
    return given.take(firsts), hashes[firsts], np.split(places[first_seen[1:]], ends[:-1])


def _byte_order(strings: Strings) -> Longs:
    """Numbers compare faster than strings, and the first eight bytes settle most comparisons."""
    _fill_prefixes(prefixes := np.empty(len(strings), np.uint64), strings.data, strings.offsets)
    columns = pa.record_batch([pa.array(prefixes), strings.to_arrow()], ["prefix", "string"])
    return pc.sort_indices(columns, [(name, "ascending") for name in columns.schema.names]).to_numpy()


@filling_kernel
def _fill_prefixes(prefixes: Hashes, data: Bytes, offsets: Longs) -> None:
    for index in range(len(prefixes)):
        prefix = np.uint64(0)
        for at in range(offsets[index], offsets[index] + _PREFIX_BYTES):
            byte = data[np.uint64(min(at, len(data) - 1))] * (at < offsets[index + 1])
            prefix = prefix << np.uint64(BYTE_BITS) | np.uint64(byte)
        prefixes[index] = prefix


def _shard_of(hashes: Hashes, shards: int) -> Bytes:
    return ((hashes >> _HIGH_HALF) % np.uint64(shards)).astype(np.uint8)


def _by_shard(shard_of_site: Bytes, shards: int) -> list[Ints]:
    order = np.argsort(shard_of_site, kind="stable").astype(np.int32)
    return np.split(order, np.cumsum(np.bincount(shard_of_site, minlength=shards))[:-1])


def _site_ids(batches: list[Sites], places: KeyIndex, shard_of: Bytes) -> Ints:
    """Return [column, site]: the places of the slots' values or -1, then of the head, the label and the empty string.

    Within a batch, the sites whose heads share a shard go together, since they will be read together.
    """
    site_ids, end = np.zeros((len(batches[0].slots) + 3, sum(map(len, batches))), np.int32), 0
    while batches:
        sites = batches.pop()
        order = np.argsort(shard_of[places.find(sites.head)], kind="stable").astype(np.int32)
        here = slice(end, end := end + len(sites))
        for ids, hashes in zip(site_ids, [*sites.values, sites.head, sites.label], strict=False):
            renumbered(order[None], places.find(hashes), ids[None, here])
            if np.count_nonzero(ids[here] >= 0) != np.count_nonzero(hashes):
                raise ValueError("the sites' spellings lack one of their heads, labels or values")
    return site_ids


@filling_kernel
def _add_rows(rows: Ints, start: int, site_ids: Ints, sites: Ints, sources: Longs, position: int) -> int:
    """Lay out one feature's row for each of the sites that has all its parts, and return where the rows end."""
    end, lowest = start + len(sites), 0
    rows[POSITION_COLUMN, start:end] = position
    for part in range(len(sources)):
        column, ids = rows[part + (part > 0)][start:], site_ids[sources[part]]
        for place in range(len(sites)):
            column[place] = ids[np.uint32(sites[place])]
            lowest = min(lowest, column[place])
    if lowest < 0:
        end = start
        for row in range(start, start + len(sites)):
            is_whole = True
            for part in range(len(rows)):
                rows[part, np.uint64(end)] = rows[part, np.uint64(row)]
                is_whole &= rows[part, np.uint64(row)] >= 0
            end += is_whole
    return end
