"""The network's shape, and its arithmetic for one word."""

import numpy as np
from numpy.typing import NDArray

from pwsd.english.tags import Tag
from pwsd.kernels import simd
from pwsd.kernels.arrays import Ints
from pwsd.kernels.jit import inline

Rows = NDArray[np.uint16]
Logits = NDArray[np.int8]

WORDS_BEFORE, WORDS_AFTER = 3, 2
WINDOW = WORDS_BEFORE + 1 + WORDS_AFTER
LANES, TAG_LANES, OUTPUTS = simd.SHORT_LANES, simd.LANES, simd.DOT_ROWS
STARTS_PHRASE, FOLLOWS_ARTICLE, IS_HEAD, GOES_ON = range(OUTPUTS)
LOGIT_SCALE = 8  # Outputs are log-odds in eighths.
OUTPUT_SHIFT = 12
assert len(Tag) == TAG_LANES


@inline
def read_window(
    rows: Rows, place: int, weights: NDArray[np.int8], output_weights: NDArray[np.int16], biases: Ints, logits: Logits
) -> int:
    """Sum the weights of the window that starts at `rows[place]`, fill one word's `logits` and return its best tag."""
    total = simd.load_shorts(weights, rows[np.uint64(place)] * WINDOW * LANES)
    for offset in range(1, WINDOW):
        row = rows[np.uint64(place + offset)]
        total = simd.add_shorts(total, simd.load_shorts(weights, (row * WINDOW + offset) * LANES))
    sums = simd.dot_products(simd.at_least(total, 0), output_weights, biases)
    simd.store(logits, 0, simd.narrowed(sums, OUTPUT_SHIFT))
    return simd.greatest_lane(total)
