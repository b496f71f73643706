"""Stable 64-bit hashes. They stand for strings everywhere between the tokenizer and the shards."""

import numpy as np

from pwsd.kernels.arrays import Bytes, Hashes, Ints, Longs
from pwsd.kernels.jit import filling_kernel, inline

HASH_START = np.uint64(0xCBF29CE484222325)
BYTE_FACTOR = np.uint64(0x100000001B3)
MIX_FACTOR = np.uint64(0x9E3779B97F4A7C15)


@inline
def hash_step(state: np.uint64, byte: int) -> np.uint64:
    return (state ^ np.uint64(byte)) * BYTE_FACTOR


@inline
def mix(state: np.uint64, value: np.uint64) -> np.uint64:
    """Fold one hash into another; the order matters."""
    state = (state ^ value) * MIX_FACTOR
    return state ^ (state >> np.uint64(32))


@inline
def key_start(position: np.uint64, head: np.uint64) -> np.uint64:
    """Begin a table entry's key. Mixing equals gives 0, and a head can be spelled like a position."""
    return mix(position * BYTE_FACTOR, head)


@inline
def hash_finish(state: np.uint64) -> np.uint64:
    return mix(state, state >> np.uint64(29))


@inline
def hash_span(data: Bytes, start: int, end: int) -> np.uint64:
    state = HASH_START
    for at in range(start, end):
        state = hash_step(state, data[at])
    return hash_finish(state)


def hash_spans(data: Bytes, starts: Ints | Longs, ends: Ints | Longs) -> Hashes:
    _fill_hashes(hashes := np.empty(len(starts), np.uint64), data, starts, ends)
    return hashes


@filling_kernel
def _fill_hashes(hashes: Hashes, data: Bytes, starts: Ints | Longs, ends: Ints | Longs) -> None:
    for span in range(len(hashes)):
        hashes[span] = hash_span(data, starts[span] + 0, ends[span] + 0)
