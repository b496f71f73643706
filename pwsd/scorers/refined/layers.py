"""The network's arithmetic. Unlike BLAS, it gives a site the same bits in any batch. Widths are multiples of LANES."""

import numpy as np
from numpy.typing import NDArray

from pwsd.kernels.arrays import Floats, Ints
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.simd import CACHE_LINE, LANES, SUMS_IN_REGISTERS, add_scaled, at_least, load, prefetch, store

Vectors = NDArray[np.float32] | NDArray[np.int8]
_SITES_AHEAD = 3
_ZERO, _NO_FLOOR = np.float32(0), np.float32(-np.inf)


def add_product(out: Floats, left: Floats, right: Floats, transposed: bool = False) -> None:
    """Add `left @ right`, or `left.T @ right`, to `out`."""
    row_step, inner_step = (1, left.shape[1]) if transposed else (left.shape[1], 1)
    _product(out, out, left.reshape(-1), row_step, inner_step, right, _NO_FLOOR)


def layer_output(start: Floats, inputs: Floats, weights: Floats, rectified: bool) -> Floats:
    """Return `start + inputs @ weights`. `start` has a row for each input, which is used up, or one for all."""
    out = start if len(start) == len(inputs) > 1 else np.empty((len(inputs), weights.shape[1]), np.float32)
    _product(out, start, inputs.reshape(-1), inputs.shape[1], 1, weights, _ZERO if rectified else _NO_FLOOR)
    return out


@filling_kernel
def _product(
    out: Floats, start: Floats, left: Floats, row_step: int, inner_step: int, right: Floats, floor: np.float32
) -> None:
    rows, width = out.shape
    step = width if len(start) > 1 else 0
    for row0 in range(0, rows, SUMS_IN_REGISTERS):
        # Several rows at a time keep the processor's multipliers busy. Past the end, the last row stands in.
        row1, row2, row3 = min(row0 + 1, rows - 1), min(row0 + 2, rows - 1), min(row0 + 3, rows - 1)
        for column in range(0, width, LANES):
            sum0, sum1 = load(start, row0 * step + column), load(start, row1 * step + column)
            sum2, sum3 = load(start, row2 * step + column), load(start, row3 * step + column)
            for inner in range(len(right)):
                lanes, at = load(right, inner * width + column), inner * inner_step
                sum0 = add_scaled(sum0, left[np.uint64(row0 * row_step + at)], lanes)
                sum1 = add_scaled(sum1, left[np.uint64(row1 * row_step + at)], lanes)
                sum2 = add_scaled(sum2, left[np.uint64(row2 * row_step + at)], lanes)
                sum3 = add_scaled(sum3, left[np.uint64(row3 * row_step + at)], lanes)
            store(out, row0 * width + column, at_least(sum0, floor))
            store(out, row1 * width + column, at_least(sum1, floor))
            if SUMS_IN_REGISTERS > 2:  # Otherwise the compiler drops these two sums.
                store(out, row2 * width + column, at_least(sum2, floor))
                store(out, row3 * width + column, at_least(sum3, floor))


def summed_vectors(bias: Floats, vectors: Vectors, scale: np.float32, chosen: Ints) -> Floats:
    """Return for each site the bias plus its `chosen[site]` vectors, times the scale."""
    out = np.empty((len(chosen), vectors.shape[1]), np.float32)
    _sum_vectors(out, bias, vectors, scale, chosen)
    return out


@filling_kernel
def _sum_vectors(out: Floats, bias: Floats, vectors: Vectors, scale: np.float32, chosen: Ints) -> None:
    sites, width = out.shape
    for site in range(sites):
        coming = min(site + _SITES_AHEAD, sites - 1)
        for column in range(0, width, 2 * LANES):
            low, high = load(bias, column), load(bias, column + LANES)
            for feature in range(chosen.shape[1]):
                for line in range(0, 2 * LANES, CACHE_LINE // vectors.itemsize):
                    prefetch(vectors, chosen[coming, feature] * width + column + line)
                at = chosen[site, feature] * width + column
                low = add_scaled(low, scale, load(vectors, at))
                high = add_scaled(high, scale, load(vectors, at + LANES))
            store(out, site * width + column, low)
            store(out, site * width + column + LANES, high)
