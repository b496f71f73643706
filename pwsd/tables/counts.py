"""Sorted counts of (head, position, word, label) in memory, and how they are made and merged."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from pwsd.arrays import Hashes, Ints, Longs, Mask
from pwsd.jit import kernel
from pwsd.key_index import KeyIndex
from pwsd.sites import Feature, FeatureSet, Sites
from pwsd.strings import Strings
from pwsd.tables.grouping import group_rows, renumbered, used_values

HEAD_COLUMN, POSITION_COLUMN, FIRST_WORD_COLUMN, LABEL_COLUMN = 0, 1, 2, -1


@dataclass(frozen=True)
class Counts:
    """Distinct rows in the order of their strings. An entry is the rows that differ only in their label."""

    strings: Strings  # Distinct and sorted; the first is empty.
    ids: Ints  # [column, row], places in `strings`: head, position, the parts of the word, label.
    count: Longs

    def __len__(self) -> int:
        return len(self.count)

    def take(self, rows: slice | Mask) -> "Counts":
        if isinstance(rows, slice):
            return Counts(self.strings, self.ids[:, rows], self.count[rows])
        return Counts(self.strings, self.ids.compress(rows, axis=1), self.count[rows])

    def compacted(self) -> "Counts":
        """Drop the strings that no row uses."""
        used = used_values(self.ids, len(self.strings))
        used[0] = True
        places = np.cumsum(used, dtype=np.int32) - np.int32(1)
        return Counts(self.strings.take(np.flatnonzero(used)), renumbered(self.ids, places), self.count)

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

    def blocks(self, rows: int) -> Iterator["Counts"]:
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


def count_by_shard(batches: Sequence[Sites], features: Sequence[Feature], shards: int) -> Iterator[Counts]:
    """Yield each shard's counts. A row's shard is a hash of its head, or else of its word's first part."""
    feature_set = FeatureSet(features)
    positions = Strings.of(feature.position for feature in features)
    strings, hashes, _ = _distinct_sorted([positions, *(sites.spellings() for sites in batches)])
    places = KeyIndex.of(hashes)
    # A site's ids: its slots, then its head, label and the empty string, where the padding -1 points.
    slots = feature_set.slot_numbers(batches[0].slots)
    slots = np.pad(slots, ((0, 0), (0, int(not feature_set.width))), constant_values=-1)
    site_ids = np.concatenate([_site_ids(sites, places) for sites in batches], axis=1)
    head, label = len(site_ids) - 3, len(site_ids) - 2
    sources = np.column_stack([np.where(feature_set.by_head, head, -1), slots, np.full(len(slots), label)])
    position_ids = places.find(feature_set.positions)
    rows, bounds = _rows_by_shard(site_ids, sources, position_ids, _shard_of(hashes, shards), shards)
    del site_ids
    for start, end in pairwise(bounds):
        yield Counts(strings, *group_rows(rows[:, start:end], np.ones(end - start, np.int64), len(strings)))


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
    first_seen = KeyIndex.of(hashes).find(hashes)
    firsts = np.flatnonzero(first_seen == np.arange(len(given)))
    firsts = firsts[pc.sort_indices(given.take(firsts).to_arrow()).to_numpy()]
    places = np.empty(len(given), np.int32)
    places[firsts] = np.arange(len(firsts))
    ends = np.cumsum([len(part) for part in parts])
    return given.take(firsts), hashes[firsts], np.split(places[first_seen[1:]], ends[:-1])


def _shard_of(hashes: Hashes, shards: int) -> Ints:
    return ((hashes >> np.uint64(32)) % np.uint64(shards)).astype(np.int32)


def _site_ids(sites: Sites, places: KeyIndex) -> Ints:
    hashes = np.vstack([sites.values, sites.head, sites.label])
    ids = places.find(hashes)
    if np.count_nonzero(ids >= 0) != np.count_nonzero(hashes):
        raise ValueError("the sites' spellings lack one of their heads, labels or values")
    return np.vstack([ids, np.zeros(len(sites), np.int32)])


@kernel
def _rows_by_shard(site_ids: Ints, sources: Longs, positions: Ints, shard_of: Ints, shards: int) -> tuple[Ints, Longs]:
    """Lay out a row for each feature of each site. `sources[feature]` says where its columns come from."""
    site_count = site_ids.shape[1]
    places = np.empty((len(sources), site_count), np.int32)
    bounds = np.zeros(shards + 2, np.int64)
    for feature in range(len(sources)):
        source, shard = sources[feature], places[feature]
        leading = site_ids[source[0] if source[0] >= 0 else source[1]]
        for site in range(site_count):
            shard[site] = shard_of[leading[site]]
        for part in source:
            ids = site_ids[part]
            for site in range(site_count):
                shard[site] = shards if ids[site] < 0 else shard[site]  # Incomplete rows go past the last shard.
        for site in range(site_count):
            bounds[shard[site] + 1] += 1
    free = np.zeros(shards + 1, np.int64)
    for number in range(shards + 1):
        free[number] = bounds[number]
        bounds[number + 1] += bounds[number]
    rows = np.empty((sources.shape[1] + 1, bounds[-1]), np.int32)
    for feature in range(len(sources)):
        place = places[feature]
        for site in range(site_count):
            own_shard = place[site]
            place[site] = free[own_shard]
            free[own_shard] += 1
            rows[POSITION_COLUMN, place[site]] = positions[feature]
        for part in range(sources.shape[1]):
            column, ids = rows[part + (part > 0)], site_ids[sources[feature, part]]
            for site in range(site_count):
                column[np.uint32(place[site])] = ids[site]
    return rows, bounds[:-1]
