"""The count table as the scorers see it: a hash index over the shards' rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import ALL_SITES, HEAD
from pwsd.kernels.arrays import Bytes, Doubles, Hashes, Ints, Longs
from pwsd.kernels.hashing import hash_span, key_start, mix
from pwsd.kernels.jit import kernel
from pwsd.kernels.key_index import KeyIndex
from pwsd.kernels.simd import prefetch
from pwsd.kernels.strings import Strings
from pwsd.tables.index_cache import Arrays, cached_arrays
from pwsd.text.utf8 import BLANK

if TYPE_CHECKING:
    import pyarrow as pa

_PRIORS = FeatureSet([ALL_SITES, HEAD])


@dataclass(frozen=True)
class Entries:
    """A table's columns as `Table` describes them, with each entry's key instead of an index."""

    keys: Hashes
    first: Ints
    label: Ints
    count: Longs
    labels: Strings

    @classmethod
    def from_rows(cls, batches: Iterable[pa.RecordBatch], rows: int) -> Entries:
        """Read so many rows, as `read_shard` yields them."""
        keys, label, count = np.empty(rows, np.uint64), np.empty(rows, np.int32), np.empty(rows, np.int64)
        seen: dict[str, int] = {}
        end = 0
        for batch in batches:
            here = slice(end, end := end + len(batch))
            keys[here], count[here] = keys_of_rows(batch), batch["count"]
            places = [seen.setdefault(name, len(seen)) for name in batch["label"].dictionary.to_pylist()]
            label[here] = np.array(places, np.int32)[batch["label"].indices]
        is_first = np.ones(rows + 1, np.bool_)
        np.not_equal(keys[1:], keys[:-1], out=is_first[1:rows])
        keys = keys[is_first[:-1]]
        ranks = np.argsort([seen[name] for name in sorted(seen)]).astype(np.int32)
        return cls(keys, np.flatnonzero(is_first).astype(np.int32), ranks[label], count, Strings.of(sorted(seen)))


@dataclass(frozen=True)
class Table:
    """An entry is one (head, position, word). Entries and rows keep the order of the shards."""

    index: KeyIndex  # From `FeatureSet.keys` to entries.
    first: Ints  # Entry `e` has the rows `first[e]:first[e + 1]`.
    label: Ints  # A row's place in `labels`.
    count: Longs
    labels: Strings  # Sorted.
    cache_name: str | None = None  # Under which arrays derived from a large stored table are kept.

    def __post_init__(self) -> None:
        for array in self.first, self.label, self.count:
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.first) - 1

    @classmethod
    def of(cls, entries: Entries) -> Table:
        return cls(KeyIndex.of(entries.keys), entries.first, entries.label, entries.count, entries.labels)

    @classmethod
    def from_arrays(cls, arrays: Arrays, cache_name: str) -> Table:
        labels = Strings(arrays["label_data"], np.array(arrays["label_offsets"]))
        return cls(KeyIndex(arrays["slots"]), arrays["first"], arrays["label"], arrays["count"], labels, cache_name)

    def to_arrays(self) -> Arrays:
        labels = {"label_data": self.labels.data, "label_offsets": self.labels.offsets}
        return {"slots": self.index.slots, "first": self.first, "label": self.label, "count": self.count, **labels}

    def derived(self, name: str, derive: Callable[[], Arrays]) -> Arrays:
        """Return arrays that follow from the model alone, from the cache where that pays."""
        return cached_arrays(f"{self.cache_name}-{name}", derive) if self.cache_name else derive()

    @cached_property
    def label_index(self) -> KeyIndex:
        """From a label's hash to its place."""
        return KeyIndex.of(self.labels.hashes())

    @cached_property
    def all_sites_entry(self) -> int:
        return int(self.index.find(all_sites_key())[0])

    @cached_property
    def shared_labels(self) -> Ints:
        """The labels seen at any site."""
        return self.label[self.rows_of(self.all_sites_entry)]

    def rows_of(self, entry: int) -> slice:
        return slice(self.first[entry], self.first[entry + 1]) if entry >= 0 else slice(0)

    def entries(self, features: FeatureSet, sites: Sites) -> Ints:
        """Return [feature, site]: the entry that matches, or -1."""
        return self.index.find(features.keys(sites))

    def head_entries(self, sites: Sites) -> Ints:
        return self.entries(_PRIORS, sites)[1]

    def counts_of(self, entry: int) -> dict[str, int]:
        rows = self.rows_of(entry)
        return dict(zip(self.labels.take(self.label[rows]).to_list(), self.count[rows].tolist(), strict=True))

    def commonest_labels(self, entries: Ints) -> Hashes:
        """Return the hash of each entry's commonest label, the first of equals, or 0 for the entry -1."""
        return self.labels.take(self.commonest_places(entries)).hashes() * (entries >= 0)

    def commonest_places(self, entries: Ints) -> Ints:
        best = first = self.first[np.maximum(entries, 0)]
        last = self.first[np.maximum(entries, 0) + 1] - 1
        for step in range(1, (last - first).max(initial=0) + 1):
            rows = np.minimum(first + step, last)
            best = np.where(self.count[rows] > self.count[best], rows, best)
        return self.label[best]

    def totals(self) -> Longs:
        """Return each entry's count over all labels."""
        return np.add.reduceat(self.count, self.first[:-1])

    def candidates(self, sites: Sites, shared_labels: bool) -> Ints:
        """Return [site, candidate]: the labels seen at any site, or else with the site's head, padded with -1."""
        if shared_labels:
            return self.shared_labels[None].repeat(len(sites), axis=0)
        return self.labels_of(self.head_entries(sites))

    def labels_of(self, entries: Ints) -> Ints:
        """Return [entry, row]: the labels, padded with -1."""
        starts, sizes = self.first[entries], np.where(entries >= 0, self.first[entries + 1] - self.first[entries], 0)
        columns = np.arange(sizes.max(initial=1))
        rows = np.minimum(starts[:, None] + columns, len(self.label) - 1)
        return np.where(columns < sizes[:, None], self.label[rows], np.int32(-1))

    def weighted_shares(self, entries: Ints, weights: Doubles, candidates: Ints) -> Doubles:
        """Return [site, candidate]: the sum over features of weight times P(label | entry)."""
        return _weighted_shares(self.first, self.label, self.count, entries, weights, candidates)


def all_sites_key() -> Hashes:
    """Return the key of the one entry that counts every site."""
    nothing = np.zeros(1, np.uint64)
    empty = Strings.of([""])
    return _hash_rows(nothing, _PRIORS.positions[:1], np.zeros(1, np.int32), empty.data, empty.offsets)


def keys_of_rows(batch: pa.RecordBatch) -> Hashes:
    heads, positions = (Strings.from_arrow(batch[name].dictionary) for name in ("head", "position"))
    head_hashes = heads.hashes() * (np.diff(heads.offsets) > 0)
    words, places = batch["word"], np.arange(len(batch), dtype=np.int32)
    if hasattr(words, "dictionary"):
        words, places = words.dictionary, np.array(words.indices)
    spelled, position_hashes = Strings.from_arrow(words), positions.hashes()[batch["position"].indices]
    return _hash_rows(head_hashes[batch["head"].indices], position_hashes, places, spelled.data, spelled.offsets)


@kernel
def _hash_rows(heads: Hashes, positions: Hashes, places: Ints, words: Bytes, offsets: Longs) -> Hashes:
    """Hash stored rows just as `FeatureSet.keys` hashes the features of sites."""
    keys = np.empty(len(heads), np.uint64)
    for row in range(len(keys)):
        key, start, last = key_start(positions[row], heads[row]), offsets[places[row]], offsets[places[row] + 1]
        while start < last:
            end = start
            while end < last and words[end] != BLANK:
                end += 1
            key, start = mix(key, hash_span(words, start, end)), end + 1
        keys[row] = key
    return keys


@kernel
def _weighted_shares(
    first: Ints, label: Ints, count: Longs, entries: Ints, weights: Doubles, candidates: Ints
) -> Doubles:
    sums = np.zeros(candidates.shape, np.float64)
    last = len(candidates) - 1
    for feature in range(len(entries)):
        found = entries[feature]
        for site in range(len(candidates)):
            # The table is far larger than the processor's cache, and each step needs the one before.
            prefetch(first, found[min(site + 24, last)])
            coming = first[max(found[min(site + 12, last)], 0)]
            prefetch(label, coming)
            prefetch(count, coming)
            if found[site] < 0:
                continue
            rows = range(first[found[site]], first[found[site] + 1])
            total = 0
            for row in rows:
                total += count[row]
            for row in rows:
                share = weights[feature] * (count[row] / total)
                for column in range(candidates.shape[1]):
                    sums[site, column] += share * (candidates[site, column] == label[row])
    return sums
