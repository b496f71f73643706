"""The words that may bear on an edit in any batch: the document so far and the rest of the paragraph, within limits."""

import numpy as np

from pwsd.formats.batch import LOOK_BACK_BYTES, Batch
from pwsd.kernels.arrays import Flags, Ints
from pwsd.kernels.jit import inline
from pwsd.text.tokens import DOCUMENT_START, LINE_START

_STRIDE = 32  # Words whose flags are tested at once.


def paragraph_flag(batch: Batch) -> int:
    """Return the flag of a paragraph's first word."""
    return DOCUMENT_START if batch.wrapped else LINE_START


@inline
def _any_has(flags: Flags, first: int, flag: int) -> bool:
    found = 0
    for step in range(_STRIDE):
        found |= flags[np.uint64(first + step)]
    return found & flag != 0


@inline
def reach(at: int, paragraph_start: int, start: Ints, flags: Flags) -> tuple[int, int]:
    """Return the first word in reach of a word, and the one after the last."""
    first, earliest = at, start[at] - LOOK_BACK_BYTES
    while first >= _STRIDE and start[first - _STRIDE] >= earliest:
        if _any_has(flags, first - _STRIDE + 1, DOCUMENT_START):
            break
        first -= _STRIDE
    while first > 0 and not flags[first] & DOCUMENT_START and start[first - 1] >= earliest:
        first -= 1
    end, latest = at + 1, start[at] + LOOK_BACK_BYTES
    while end < len(flags) and not flags[np.uint64(end)] & paragraph_start and start[np.uint64(end)] <= latest:
        end += 1
    return first, end
