"""Read ASCII letters eight at a time. A loop over single bytes would mispredict the end of every word."""

import numpy as np

from pwsd.kernels.arrays import Bytes
from pwsd.kernels.hashing import BYTE_FACTOR, hash_step
from pwsd.kernels.jit import inline
from pwsd.kernels.simd import load_eight_bytes, trailing_zeros
from pwsd.text.utf8 import BYTE_BITS, BYTE_MASK, FIRST_NON_ASCII, SMALL_A, SMALL_BIT, SMALL_Z

RUN = 8
_EACH_BYTE = 0x0101010101010101
_TOP_BITS, _CASE_BITS = np.uint64(FIRST_NON_ASCII * _EACH_BYTE), np.uint64(SMALL_BIT * _EACH_BYTE)
# Adding these carries into the top bit of each byte that is at least "a", and beyond "z".
_FROM_A, _PAST_Z = (np.uint64((FIRST_NON_ASCII - byte) * _EACH_BYTE) for byte in (SMALL_A, SMALL_Z + 1))
_FIRST_BYTES = np.array([(1 << BYTE_BITS * length) - 1 for length in range(RUN + 1)], np.uint64)
# Hashing a zero byte only multiplies the state, so an inverse undoes the zeros that pad a short run.
_UNDO_PADDING = np.array([pow(int(BYTE_FACTOR), length - RUN, 1 << 64) for length in range(RUN + 1)], np.uint64)


@inline
def read_letters(data: Bytes, at: int, state: np.uint64) -> tuple[int, np.uint64, int, bool]:
    """Hash the letters that open `data[at:at + RUN]`, folded.

    Return their number, the new state, the number of capitals up to 2, and whether any is small.
    """
    written = load_eight_bytes(data, at)
    folded = (written | _CASE_BITS) & ~_TOP_BITS
    letters = (folded + _FROM_A) & ~(folded + _PAST_Z) & ~written
    length = trailing_zeros(~letters & _TOP_BITS) // np.uint64(BYTE_BITS)
    run = _FIRST_BYTES[length]
    for place in range(RUN):
        state = hash_step(state, (folded & run) >> np.uint64(BYTE_BITS * place) & np.uint64(BYTE_MASK))
    capitals, small = ~written & run & _CASE_BITS, written & run & _CASE_BITS
    capital_count = (capitals != 0) + (capitals & (capitals - np.uint64(1)) != 0)
    return np.int64(length), state * _UNDO_PADDING[length], capital_count, small != 0  # type: ignore[return-value]
