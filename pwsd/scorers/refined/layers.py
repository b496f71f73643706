"""The network's arithmetic. Unlike BLAS, it gives a site the same bits in any batch. Widths are multiples of LANES."""

import numpy as np
from numpy.typing import NDArray

from pwsd.arrays import Floats, Ints
from pwsd.jit import kernel, prefetch
from pwsd.scorers.refined.lanes import LANES, add_scaled, load, store

Vectors = NDArray[np.float32] | NDArray[np.int8]
_SITES_AHEAD = 3


def add_product(out: Floats, left: Floats, right: Floats, transposed: bool = False) -> None:
    """Add `left @ right`, or `left.T @ right`, to `out`."""
    steps = (1, left.shape[1]) if transposed else (left.shape[1], 1)
    _add_product(out, left.reshape(-1), *steps, right)


@kernel
def _add_product(out: Floats, left: Floats, row_step: int, inner_step: int, right: Floats) -> None:
    rows, width = out.shape
    for row0 in range(0, rows, 4):
        # Four rows at a time keep the processor's multipliers busy. Past the end, the last row stands in.
        row1, row2, row3 = min(row0 + 1, rows - 1), min(row0 + 2, rows - 1), min(row0 + 3, rows - 1)
        for column in range(0, width, LANES):
            sum0, sum1 = load(out, row0 * width + column), load(out, row1 * width + column)
            sum2, sum3 = load(out, row2 * width + column), load(out, row3 * width + column)
            for inner in range(len(right)):
                lanes, at = load(right, inner * width + column), inner * inner_step
                sum0 = add_scaled(sum0, left[np.uint64(row0 * row_step + at)], lanes)
                sum1 = add_scaled(sum1, left[np.uint64(row1 * row_step + at)], lanes)
                sum2 = add_scaled(sum2, left[np.uint64(row2 * row_step + at)], lanes)
                sum3 = add_scaled(sum3, left[np.uint64(row3 * row_step + at)], lanes)
            store(out, row0 * width + column, sum0)
            store(out, row1 * width + column, sum1)
            store(out, row2 * width + column, sum2)
            store(out, row3 * width + column, sum3)


@kernel
def add_vectors(out: Floats, vectors: Vectors, scales: Floats, chosen: Ints) -> None:
    """Add to each site's row of `out` its `chosen[site]` vectors, each times its feature's scale."""
    sites, width = out.shape
    for site in range(sites):
        for coming in chosen[min(site + _SITES_AHEAD, sites - 1)]:
            for column in range(0, width, 64 // vectors.itemsize):
                prefetch(vectors, coming * width + column)
        for column in range(0, width, 2 * LANES):
            low, high = load(out, site * width + column), load(out, site * width + column + LANES)
            for feature in range(len(scales)):
                at = chosen[site, feature] * width + column
                low = add_scaled(low, scales[feature], load(vectors, at))
                high = add_scaled(high, scales[feature], load(vectors, at + LANES))
            store(out, site * width + column, low)
            store(out, site * width + column + LANES, high)


@kernel
def softmax(logits: Floats, labels: int) -> Floats:
    probabilities = np.empty((len(logits), labels), np.float32)
    for site in range(len(logits)):
        highest, total = logits[site, 0], np.float32(0)
        for label in range(labels):
            highest = max(highest, logits[site, label])
        for label in range(labels):
            probabilities[site, label] = np.exp(logits[site, label] - highest)
            total += probabilities[site, label]
        for label in range(labels):
            probabilities[site, label] /= total
    return probabilities


@kernel
def step_vectors(vectors: Floats, history: Floats, chosen: Ints, gradient: Floats, rate: np.float32) -> None:
    """Adagrad with one step size a vector, so that a rare word learns much from each of its few sites."""
    sites, width = gradient.shape
    for site in range(sites):
        energy = np.float32(0)
        for column in range(0, width, 2):
            energy += gradient[site, column] ** 2
        for vector in chosen[site]:
            history[vector] += energy
            factor = -rate / np.sqrt(history[vector])
            for column in range(0, width, LANES):
                at = vector * width + column
                store(vectors, at, add_scaled(load(vectors, at), factor, load(gradient, site * width + column)))


@kernel
def step_adam(weights: Floats, gradient: Floats, mean: Floats, square: Floats, rate: np.float32) -> None:
    """Take one Adam step, and clear the gradient."""
    for at in range(len(weights)):
        # The small terms keep the averages of unused weights from turning subnormal, which is very slow.
        mean[at] += np.float32(0.1) * (gradient[at] - mean[at]) + np.float32(1e-20)
        square[at] += np.float32(0.002) * (gradient[at] ** 2 - square[at]) + np.float32(1e-12)
        weights[at] -= rate * mean[at] / np.sqrt(square[at])
        gradient[at] = 0
