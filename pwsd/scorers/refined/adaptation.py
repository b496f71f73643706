"""Teach a fitted network a new field, without the text that it first learned from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pwsd.features.design import NetworkInputs
from pwsd.kernels.arrays import Floats, Hashes
from pwsd.kernels.simd import aligned
from pwsd.scorers.base import Learned
from pwsd.scorers.refined.descent import Descent
from pwsd.scorers.refined.network import Network, Vocabulary
from pwsd.scorers.refined.network_fit import Course, DenseTable, FitOptions, Passage, descend
from pwsd.tables.table import all_sites_key

# Together these trade the gain in the field against the loss elsewhere: see benchmarks/adapting.py.
_FIRMNESS_OF_A_COUNT = np.float32(0.01)
_LAYER_SHARE = 0.3
_KEPT_SHARE = np.float32(0.7)  # Of each vector's change.


def adapt_network(
    table: DenseTable,
    inputs: NetworkInputs,
    passages: Sequence[Passage],
    base: Learned,
    fit_options: FitOptions,
) -> Learned:
    """Return `base` with other vectors. The table counts both the base's text and the passages.

    The layers learn too, but are then put back. They soak up what sets the whole field apart, such as its share of
    each label, which would mislead on any other text.
    """
    stored, keys = Network.of(base, len(table.labels)), base["vector_keys"]
    start = replace(stored, vectors=aligned(stored.vectors * stored.scale), scale=np.float32(1))
    descent = Descent(start, _FIRMNESS_OF_A_COUNT * _uses(table, inputs, keys), _LAYER_SHARE)
    course = Course(table, inputs, Vocabulary(inputs, keys), passages)
    descend(descent, course, np.zeros(len(table.counts), np.float32), np.random.default_rng(0), fit_options)
    # On the base's scale, a vector that the text never used keeps its bytes.
    steps = descent.network.vectors * (_KEPT_SHARE / stored.scale)
    steps += (1 - _KEPT_SHARE) * stored.vectors
    return {**base, "vectors": np.rint(steps, out=steps).clip(-127, 127, out=steps).astype(np.int8)}


def _uses(table: DenseTable, inputs: NetworkInputs, keys: Hashes) -> Floats:
    """Return how many sites each vector has served. That for a feature's other values may have served all."""
    entries = table.index.find(np.concatenate([all_sites_key().repeat(len(inputs.embedded)), keys]))
    return table.counts[entries, :-1].sum(axis=1, dtype=np.float32) * (entries >= 0)
