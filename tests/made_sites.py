"""Sites written out by hand, for tests of the engine that need no text."""

from collections import Counter

import numpy as np

from pwsd.features.sites import Sites
from pwsd.kernels.strings import Strings, hashes_of


def make_sites(rows, slots):
    """Each row is (head, label, one value a slot); None stands for no value."""
    words = [word for row in rows for word in row]
    hashes = hashes_of(word or "" for word in words) * np.array([word is not None for word in words], np.uint64)
    columns = hashes.reshape(len(rows), len(slots) + 2).T.copy()
    places = np.arange(len(rows), dtype=np.int32)
    spellings = Strings.of(filter(None, words))
    return Sites(places, places, columns[0], columns[1], tuple(slots), columns[2:], lambda: spellings)


def plain_count(rows, slots, features):
    counts = Counter()
    for head, label, *values in rows:
        for feature in features:
            parts = [values[slots.index(slot)] for slot in feature.slots]
            if label is not None and None not in parts:
                counts[head if feature.by_head else "", feature.position, " ".join(parts), label] += 1
    return counts
