"""Hand freed memory back to the system, so that one step's leavings don't add to the next one's peak."""

import ctypes

import pyarrow as pa


def release_free_memory() -> None:
    pa.default_memory_pool().release_unused()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # Only glibc has it, or needs it.
        trim(0)
