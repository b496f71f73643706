"""Many strings in two arrays, laid out as Arrow does, so that kernels can read them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np

from pwsd.kernels.arrays import Bytes, Hashes, Ints, Longs
from pwsd.kernels.hashing import hash_spans
from pwsd.kernels.jit import filling_kernel
from pwsd.kernels.simd import CHUNK, copy_chunk

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Strings:
    """String `i` is the UTF-8 bytes `data[offsets[i]:offsets[i + 1]]`, and `offsets[0]` is 0."""

    data: Bytes
    offsets: Longs

    def __post_init__(self) -> None:
        # Kernels are compiled apart for read-only and writable arrays, so hand them one kind.
        self.data.flags.writeable = False

    @classmethod
    def of(cls, texts: Iterable[str]) -> Strings:
        return cls.of_bytes([text.encode() for text in texts])

    @classmethod
    def of_bytes(cls, texts: Sequence[bytes]) -> Strings:
        offsets = np.fromiter(accumulate(map(len, texts), initial=0), np.int64, len(texts) + 1)
        return cls(np.frombuffer(b"".join(texts), np.uint8), offsets)

    @classmethod
    def from_arrow(cls, array: pa.Array | pa.ChunkedArray) -> Strings:
        """Take an Arrow string column without nulls."""
        array = array.cast("large_string")
        array = array.combine_chunks() if hasattr(array, "chunks") else array
        if not len(array):
            return cls.of(())
        _, offset_buffer, data_buffer = array.buffers()
        offsets = np.frombuffer(offset_buffer, np.int64, len(array) + 1, 8 * array.offset)
        return cls(np.frombuffer(data_buffer or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0])

    @classmethod
    def joined(cls, parts: Sequence[Strings]) -> Strings:
        lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        return cls(np.concatenate([part.data for part in parts]), np.cumsum(lengths, dtype=np.int64))

    def to_arrow(self) -> pa.LargeStringArray:
        import pyarrow as pa  # Not at the top: the filters start without it.

        return pa.LargeStringArray.from_buffers(len(self), pa.py_buffer(self.offsets), pa.py_buffer(self.data))

    def to_list(self) -> list[str]:
        data = self.data.tobytes()
        return [data[start:end].decode() for start, end in pairwise(self.offsets.tolist())]

    def hashes(self) -> Hashes:
        return hash_spans(self.data, self.offsets[:-1], self.offsets[1:])

    def take(self, indices: Ints | Longs) -> Strings:
        return Strings(*copy_spans(self.data, self.offsets[indices], self.offsets[indices + 1]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()


def hashes_of(texts: Iterable[str]) -> Hashes:
    return Strings.of(texts).hashes()


def copy_spans(data: Bytes, starts: Longs, ends: Longs) -> tuple[Bytes, Longs]:
    offsets = np.empty(len(starts) + 1, np.int64)
    copied = np.empty(_fill_offsets(offsets, starts, ends) + CHUNK, np.uint8)
    _copy_spans(copied, offsets, data, starts)
    return copied[:-CHUNK], offsets


@filling_kernel
def _fill_offsets(offsets: Longs, starts: Longs, ends: Longs) -> int:
    size = offsets[0] = 0
    for index in range(len(starts)):
        size += ends[index] - starts[index]
        offsets[index + 1] = size
    return size


@filling_kernel
def _copy_spans(copied: Bytes, offsets: Longs, data: Bytes, starts: Longs) -> None:
    """Most words fit in one chunk, whatever follows them, and a loop over their bytes would be mispredicted."""
    for index in range(len(starts)):
        source, target, size = starts[index], offsets[index], offsets[index + 1] - offsets[index]
        if source + size + CHUNK <= len(data):
            for at in range(0, size, CHUNK):
                copy_chunk(copied, target + at, data, source + at)
        else:
            for at in range(size):
                copied[target + at] = data[source + at]
