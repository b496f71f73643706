"""Word classes: entries are clustered by the neighbours that they keep.

Neighbours are first told apart only if they are very common. A second round also knows the others by their class.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pwsd.english.lexicon import Lexicon
from pwsd.english.lookup import COARSE_CLASSES, FINE_CLASSES
from pwsd.kernels.arrays import Doubles, Flags, Floats, Ints, Longs
from pwsd.kernels.jit import filling_kernel
from pwsd.text.tokens import SENTENCE_START
from recipes.clustering import cluster, unit_vectors
from recipes.corpus import Part, tokenized

_OFFSETS = (-2, -1, 1, 2)
_OFFSET_WEIGHTS = np.array([0.55, 1, 1, 0.55], np.float32)
_NAMED_NEIGHBOURS, _NEIGHBOUR_CLASSES = 200, 200
_OWN_CLASSES = 120  # The commonest words each get a fine class to themselves.
_DIMENSIONS = 96
_ENDINGS = ("s", "ed", "ing", "ly", "est", "er", "th")


def with_classes(lexicon: Lexicon, parts: Sequence[Part], random: np.random.Generator) -> Lexicon:
    sequences = [(lexicon.entries(tokens), tokens.flags.copy(), weight) for tokens, weight in tokenized(parts)]
    size = len(lexicon.keys)
    frequency = np.ones(size)
    for entries, _, weight in sequences:
        frequency += weight * np.bincount(entries, minlength=size)
    spelling = _spelling_features(lexicon)

    def embed(class_of_rest: Longs) -> Floats:
        neighbour_of = np.where(np.arange(size) < _NAMED_NEIGHBOURS, np.arange(size), _NAMED_NEIGHBOURS + class_of_rest)
        counts = np.zeros((size, len(_OFFSETS), neighbour_of.max() + 2), np.float32)
        for entries, flags, weight in sequences:
            _count_neighbours(counts, entries, flags, neighbour_of.astype(np.int32), weight)
        return unit_vectors(np.hstack([_reduced(counts), spelling]))

    rough = embed(np.zeros(size, np.int64))
    vectors = embed(cluster(rough, np.sqrt(frequency), _NEIGHBOUR_CLASSES, random))
    rest = cluster(vectors[_OWN_CLASSES:], frequency[_OWN_CLASSES:] ** 0.6, FINE_CLASSES - _OWN_CLASSES, random)
    fine = np.concatenate([np.arange(_OWN_CLASSES), _OWN_CLASSES + rest])
    centres = _centres(vectors, frequency**0.6, fine, FINE_CLASSES)
    coarse = cluster(
        centres, np.ones(FINE_CLASSES) + np.bincount(fine, frequency, FINE_CLASSES), COARSE_CLASSES, random
    )
    return replace(lexicon, fine_class=fine.astype(np.uint16), coarse_of_fine=coarse.astype(np.uint8))


def _spelling_features(lexicon: Lexicon) -> Floats:
    """Endings and capitals keep plurals, participles and names apart where neighbours are few."""
    features = np.zeros((len(lexicon.keys), len(_ENDINGS) + 1), np.float32)
    capital = lexicon.capital_percent[:, 0] / 100
    for entry, word in enumerate(lexicon.words.to_list()):
        if len(word) > 3 and not word.endswith(("ss", "us", "is")):
            features[entry, :-1] = [word.endswith(ending) for ending in _ENDINGS]
    features *= (1 - 0.7 * capital[:, np.newaxis]) * np.array([1, 1, 1, 1, 0.7, 0.4, 0.4, 0])
    features[:, -1] = 1.3 * capital
    return 0.3 * features


def _reduced(counts: Floats) -> Floats:
    """Return the main components of the square roots of each entry's neighbour shares. Rare neighbours weigh more."""
    shares = counts.sum(0, dtype=np.float64) + 1
    np.sqrt(counts, out=counts)
    counts *= (shares / shares.sum()).astype(np.float32) ** -0.12
    counts *= _OFFSET_WEIGHTS[:, np.newaxis] / (
        np.sqrt(np.einsum("eon,eon->eo", counts, counts))[..., np.newaxis] + 1e-9
    )
    rows = counts.reshape(len(counts), -1)
    frequent = rows[:20_000]
    rows -= 0.7 * frequent.mean(0)
    _, directions = np.linalg.eigh(frequent.T @ frequent)
    return unit_vectors(rows @ directions[:, -_DIMENSIONS:])


def _centres(vectors: Floats, weights: Doubles, classes: Longs, count: int) -> Floats:
    return unit_vectors(
        np.stack([np.bincount(classes, weights * column, count) for column in vectors.T], 1).astype(np.float32)
    )


@filling_kernel
def _count_neighbours(counts: Floats, entries: Ints, flags: Flags, neighbour_of: Ints, weight: int) -> None:
    boundary, first = counts.shape[2] - 1, 0
    for end in range(1, len(entries) + 1):
        if end == len(entries) or flags[end] & SENTENCE_START:
            for at in range(first, end):
                for place, offset in enumerate(_OFFSETS):
                    neighbour = neighbour_of[entries[at + offset]] if first <= at + offset < end else boundary
                    counts[entries[at], place, neighbour] += weight
            first = end
