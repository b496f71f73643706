"""The decision list's rules of two features. They are table rows like any other, at a position such as "L1&R2".

Only pairs that can ever decide are kept: those stronger than both of their parts. So a feature that is too rare, or
that was seen with one label only, is in no pair.
"""

from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import Feature
from pwsd.kernels.arrays import Doubles, Hashes, Ints, Longs, Mask
from pwsd.kernels.hashing import key_start, mix
from pwsd.kernels.jit import kernel
from pwsd.kernels.key_index import KeyIndex, earliest_places
from pwsd.kernels.strings import Strings, hashes_of
from pwsd.scorers.settings import BuildSettings

if TYPE_CHECKING:
    from pwsd.tables.counts import Counts


class RulePairs:
    """Pairs up the features of one slot. A pair's parts stand in the order of their positions, or in a bag by hash."""

    def __init__(self, singles: FeatureSet) -> None:
        self._singles = singles
        kinds = {(feature.position, feature.by_head): feature for feature in singles.features}
        self._kinds = list(kinds.values())
        self._kind = np.array([list(kinds).index((one.position, one.by_head)) for one in singles.features], np.int32)
        self._pairable = np.array([len(feature.slots) == 1 for feature in singles.features])
        self._positions = hashes_of(pair.position for pair in self.features()).reshape(len(kinds), len(kinds))

    @staticmethod
    def paired(first: Feature, second: Feature) -> Feature:
        return Feature(
            f"{first.position}&{second.position}", first.slots + second.slots, first.by_head | second.by_head
        )

    def features(self) -> list[Feature]:
        """Return a pair for every two positions."""
        return [self.paired(*parts) for parts in product(self._kinds, repeat=2)]

    def keys(self, sites: Sites, usable: Mask) -> tuple[Ints, Ints, Ints, Hashes]:
        """Return the site, both features and the table key of every pair among the usable [feature, site]."""
        usable = usable & self._pairable[:, None]
        sizes = usable.sum(axis=0)
        places = np.empty((3, int((sizes * (sizes - 1)).sum()) // 2), np.int32)
        described = self._kind, self._singles.by_head, self._positions
        keys = _pair_keys(places, np.ascontiguousarray(usable.T), sites.head, self._values(sites), *described)
        return places[0], places[1], places[2], keys

    def count(self, sites: Sites, settings: BuildSettings) -> Counts:
        """Count the pairs of labelled sites that make a rule."""
        from pwsd.tables.counts import Counts, merge_counts  # Not at the top: only building needs Arrow.

        label_hashes, label = np.unique(sites.label, return_inverse=True)
        single, shown_at = self._numbered_singles(sites, settings.min_rule_count)
        counts = np.zeros((len(shown_at), len(label_hashes)), np.int64)
        for row in single.T:
            np.add.at(counts, (row[row >= 0], label[row >= 0]), 1)
        totals = counts.sum(axis=1, keepdims=True)
        strengths = np.log((counts + settings.alpha) / (totals - counts + settings.alpha))
        single[~np.append(counts.max(axis=1) < totals[:, 0], False)[single]] = -1
        rows = _count_pairs(single, label, np.maximum(strengths, settings.cutoff), settings)

        feature, site = np.divmod(shown_at[rows[:2]], len(sites))  # [part, row]
        kind, value = self._kind[feature], sites.values[self._singles.slot_numbers(sites.slots)[feature, 0], site]
        head = (sites.head[site] * self._singles.by_head[feature]).max(axis=0)
        swapped = (kind[0] > kind[1]) | ((kind[0] == kind[1]) & (value[0] > value[1]))
        kind, value = np.where(swapped, kind[::-1], kind), np.where(swapped, value[::-1], value)
        strings = Strings.joined([Strings.of(["", *(pair.position for pair in self.features())]), sites.spellings()])
        hashes = np.vstack([head, self._positions[kind[0], kind[1]], value, label_hashes[rows[2]]])
        return merge_counts([Counts(strings, KeyIndex.of(strings.hashes()).find(hashes).clip(0), rows[3])])

    def _numbered_singles(self, sites: Sites, least: int) -> tuple[Ints, Longs]:
        """Number the single rules that are seen often enough.

        Return each [site, feature]'s number or -1, and for each number a flat [feature, site] place that shows it.
        """
        keys = self._singles.keys(sites)
        keys[~self._pairable] = 0
        present = np.flatnonzero(keys)
        keys = keys.ravel()[present]
        earliest = earliest_places(keys)
        is_common = np.bincount(earliest, minlength=len(keys)) >= least
        single = np.full((len(self._singles), len(sites)), -1, np.int32)
        single.ravel()[present] = np.where(is_common, is_common.cumsum(dtype=np.int32) - 1, -1)[earliest]
        return single.T, present[is_common]

    def _values(self, sites: Sites) -> Hashes:
        """Return [site, feature]."""
        return np.ascontiguousarray(sites.values[self._singles.slot_numbers(sites.slots)[:, 0]].T)


@kernel
def _pair_keys(
    places: Ints, usable: Mask, heads: Hashes, values: Hashes, kind: Ints, by_head: Mask, positions: Hashes
) -> Hashes:
    keys, present, at = np.empty(places.shape[1], np.uint64), np.empty(len(kind), np.int64), 0
    for site in range(len(heads)):
        value, size = values[site], 0
        for new in range(len(kind)):
            if usable[site, new]:
                for earlier in range(size):
                    one, two = present[earlier], new
                    if kind[one] > kind[two] or (kind[one] == kind[two] and value[one] > value[two]):
                        one, two = two, one
                    head = heads[site] if by_head[one] or by_head[two] else np.uint64(0)
                    keys[at] = mix(mix(key_start(positions[kind[one], kind[two]], head), value[one]), value[two])
                    places[0, at], places[1, at], places[2, at] = site, one, two
                    at += 1
                present[size] = new
                size += 1
    return keys


class _Matches(NamedTuple):
    """Each single rule at each site, in the order of the sites."""

    site: Ints
    single: Ints
    by_single: Longs  # The matches' places, in the order of their rules.
    site_end: Longs  # For each site, the place after its last match.


def _count_pairs(singles: Ints, label: Longs, to_beat: Doubles, settings: BuildSettings) -> Longs:
    """Return rows of (first single, second single, label, count), given the singles of each site, padded with -1."""
    singles = np.sort(singles, axis=1)
    sizes = (singles >= 0).sum(axis=1)
    site, single, site_end = np.arange(len(label), dtype=np.int32).repeat(sizes), singles[singles >= 0], sizes.cumsum()
    matches, alpha = _Matches(site, single, np.argsort(single, kind="stable"), site_end), float(settings.alpha)
    rows = np.empty((4, len(site)), np.int64)
    while (size := _fill_pairs(rows, matches, label, to_beat, alpha, settings.min_rule_count)) > rows.shape[1]:
        rows = np.empty((4, size), np.int64)
    return rows[:, :size]


@kernel
def _fill_pairs(rows: Longs, matches: _Matches, label: Longs, to_beat: Doubles, alpha: float, least: int) -> int:
    """Count the partners of one single at a time. Return the number of rows, also of those that found no room."""
    site, single, by_single, site_end = matches
    counts, totals = np.zeros(to_beat.shape, np.int32), np.zeros(len(to_beat), np.int32)
    labels = to_beat.shape[1]
    partners, met, size = np.empty(len(to_beat) + 1, np.int64), 0, 0
    for step in range(len(by_single)):
        at = by_single[step]
        first = single[at]
        for later in range(at + 1, site_end[site[at]]):
            partners[met] = single[later]
            met += totals[single[later]] == 0
            totals[single[later]] += 1
            counts[single[later], label[site[at]]] += 1
        if step + 1 < len(by_single) and single[by_single[step + 1]] == first:
            continue
        for partner in range(met):
            second, is_rule = partners[partner], False
            for sense in range(labels if totals[second] >= least else 0):
                if 2 * counts[second, sense] > totals[second]:
                    strength = np.log(
                        (counts[second, sense] + alpha) / (totals[second] - counts[second, sense] + alpha)
                    )
                    is_rule = strength > max(to_beat[first, sense], to_beat[second, sense]) + 1e-9
            for sense in range(labels):
                if is_rule and counts[second, sense]:
                    if size < rows.shape[1]:
                        rows[0, size], rows[1, size], rows[2, size] = first, second, sense
                        rows[3, size] = counts[second, sense]
                    size += 1
                counts[second, sense] = 0
            totals[second] = 0
        met = 0
    return size
