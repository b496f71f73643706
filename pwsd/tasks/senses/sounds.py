"""Pronunciations, kept as table rows that lead from a label and a form to IPA."""

from dataclasses import replace

import numpy as np

from pwsd.features.sites import FeatureSet, Sites
from pwsd.features.slots import Feature
from pwsd.kernels.arrays import Ints, Longs
from pwsd.kernels.strings import Strings, copy_spans
from pwsd.tables.table import Table
from pwsd.tasks.annotations import Annotations
from pwsd.tasks.base import SideCounts
from pwsd.text.tokens import Tokens

SLOT = "pronunciation"  # Only examples fill it.
_ROW = Feature(SLOT, ("form",))
_FINDER = FeatureSet([_ROW])
_APOSTROPHES = [mark.encode() for mark in "'’"]


def sound_rows(sites: Sites) -> SideCounts:
    return [(replace(sites, head=sites.label, label=sites.values[sites.slots.index(SLOT)]), (_ROW,))]


def labels_with_sounds(table: Table, sites: Sites, label: Ints) -> tuple[Ints, Strings, Strings]:
    """Return each site's place among the distinct pairs of label and pronunciation, and those two columns."""
    used, place = np.unique(label, return_inverse=True)
    entries = table.entries(_FINDER, replace(sites, head=table.labels.take(used).hashes()[place]))[0]
    pairs, first, place = np.unique(label.astype(np.int64) << 32 | entries + 1, return_index=True, return_inverse=True)
    sound, bounds = table.commonest_places(entries[first]), table.labels.offsets
    sounds = Strings(*copy_spans(table.labels.data, bounds[sound], bounds[sound + (entries[first] >= 0)]))
    return place.astype(np.int32), table.labels.take(pairs >> 32), sounds


def as_edits(found: Annotations, tokens: Tokens, taken: Longs) -> Annotations:
    """Put each word in its own place, for a style to mark up, unless it is read already or has an ending such as 's."""
    assert found.pronunciations is not None
    data = tokens.batch.texts.data
    following = data.take(found.end[:, None] + np.arange(4), mode="clip")
    has_ending = np.zeros(len(found), np.bool_)
    for mark in _APOSTROPHES:
        is_letter = (following[:, len(mark)] | 0x20) - np.uint8(ord("a")) < 26
        has_ending |= (following[:, : len(mark)] == list(mark)).all(axis=1) & is_letter
    next_taken = np.append(taken[:, 0], len(data))[taken[:, 1].searchsorted(found.start, "right")]
    kept = (np.diff(found.pronunciations.offsets)[found.label] > 0) & ~has_ending & (next_taken >= found.end)
    start, end, label, chance = found.start[kept], found.end[kept], found.label[kept], found.probability[kept]
    written = Strings(*copy_spans(data, start.astype(np.int64), end.astype(np.int64)))
    places = np.arange(len(start), dtype=np.int32)
    return Annotations(found.task, start, end, label, found.labels, chance, places, written, found.pronunciations)
