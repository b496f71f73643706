"""From logits to probabilities, with the same bits for a site in any batch."""

import numpy as np

from pwsd.kernels.arrays import Floats, Ints
from pwsd.kernels.jit import filling_kernel, inline


def softmax(logits: Floats, candidates: Ints) -> Floats:
    """Return [site, candidate]. The padding -1 of `candidates` gets 0, and further columns of `logits` are ignored."""
    probabilities = np.zeros(candidates.shape, np.float32)
    _fill_probabilities(probabilities, logits, candidates)
    return probabilities


@filling_kernel
def _fill_probabilities(probabilities: Floats, logits: Floats, candidates: Ints) -> None:
    for site in range(len(candidates)):
        count = 0
        while count < candidates.shape[1] and candidates[site, np.uint64(count)] >= 0:
            count += 1
        fill_softmax(probabilities[site], logits[site], count)


@inline
def fill_softmax(probabilities: Floats, logits: Floats, count: int) -> None:
    """Fill the first `count` places. The two arrays may be one."""
    highest, total = logits[0], np.float32(0)
    for column in range(count):
        highest = max(highest, logits[column])
    for column in range(count):
        probabilities[column] = np.exp(logits[column] - highest)
        total += probabilities[column]
    for column in range(count):
        probabilities[column] /= total
