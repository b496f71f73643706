"""Cluster words by the direction of their vectors."""

import numpy as np
from sklearn.cluster import KMeans, kmeans_plusplus

from pwsd.errors import InputError
from pwsd.kernels.arrays import Doubles, Floats, Longs

_CANDIDATES = 15_000  # Centres start at common words, whose vectors are the least noisy.
_ITERATIONS = 15


def unit_vectors(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-9))


def cluster(vectors: Floats, weights: Doubles, count: int, random: np.random.Generator) -> Longs:
    """Return the class of each unit vector by weighted k-means. The commonest words must come first."""
    if len(vectors) < count:
        raise InputError(f"The corpus has too few English words for {count} classes; give a larger one.")
    seed = int(random.integers(1 << 31))
    centres, _ = kmeans_plusplus(vectors[:_CANDIDATES], count, sample_weight=weights[:_CANDIDATES], random_state=seed)
    means = KMeans(count, init=centres, max_iter=_ITERATIONS)
    return means.fit_predict(vectors, sample_weight=weights).astype(np.int64)
