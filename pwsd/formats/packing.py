"""Compressed streams. A file of many small ones, as Wikipedia's dumps are, is unpacked by several threads."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections import deque
from collections.abc import Callable, Generator, Iterator
from compression import zstd
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

from pwsd.errors import InputError

_LONGEST_ZSTD_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # As `zstd --long=31` writes.
_DECOMPRESSORS: dict[str, Any] = {
    "bz2": bz2.BZ2Decompressor,
    "xz": partial(lzma.LZMADecompressor, memlimit=1 << 31),
    "zst": partial(zstd.ZstdDecompressor, options=_LONGEST_ZSTD_WINDOW),
}
_STREAM_STARTS = {"bz2": re.compile(rb"BZh[1-9]1AY&SY"), "xz": re.compile(rb"\xfd7zXZ\x00\x00[\x00-\x0f]")}
_CHUNK_BYTES = 1 << 16
_SHARE_BYTES, _MOST_SHARE_BYTES = 256 << 10, 8 << 20  # Packed, for one thread.
_MOST_UNPACKED_SHARE_BYTES = 48 << 20
_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError)


def decompressed(raw: BinaryIO, compression: str, name: str, threads: int = 1) -> io.BufferedReader:
    return io.BufferedReader(_Decompressed(raw, compression, name, threads), _CHUNK_BYTES)


def compressor(file: BinaryIO, compression: str) -> Any:
    """The same bytes in give the same bytes out: no time or name is stored."""
    if compression == "zst":
        return zstd.ZstdFile(file, "wb", options={zstd.CompressionParameter.checksum_flag: True})
    if compression == "gz":
        return gzip.GzipFile("", "wb", 3, file, mtime=0)
    return bz2.BZ2File(file, "wb") if compression == "bz2" else lzma.LZMAFile(file, "wb", preset=1)


class _Decompressed(io.RawIOBase):
    """All members of a compressed file. Python's bz2 and xz files would stop in silence at a damaged later one."""

    def __init__(self, raw: BinaryIO, compression: str, name: str, threads: int) -> None:
        self._raw, self._compression, self._name = raw, compression, name
        self._stream: Any = (
            gzip.GzipFile(fileobj=raw) if compression == "gz" else _Members(raw, _DECOMPRESSORS[compression])
        )
        is_shared = threads > 1 and compression in _STREAM_STARTS and raw.seekable()
        self._shares = _unpacked_shares(raw, compression, threads) if is_shared else None
        self._share = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._read(len(buffer))
            if not data and self._raw.seekable() and not self._raw.tell():
                raise EOFError("it is empty")
        except _DAMAGE as error:
            truncated = isinstance(error, EOFError)
            cause = "is truncated" if truncated else f"is truncated, damaged or no .{self._compression} file ({error})"
            raise InputError(f"{self._name} {cause}; download or copy it again.") from None
        buffer[: len(data)] = data
        return len(data)

    def _read(self, size: int) -> bytes:
        if data := self._share.read(size):
            return data
        self._share = io.BytesIO(next(filter(None, self._shares or ()), b""))
        return self._share.read(size) or self._stream.read(size)

    def close(self) -> None:
        if self._shares:
            self._shares.close()
        self._raw.close()
        super().close()


def _unpacked_shares(raw: BinaryIO, compression: str, threads: int) -> Generator[bytes]:
    """Unpack runs of whole streams side by side, and leave the file where the rest starts.

    The rest has the last stream, and starts sooner where one is large, damaged or only looks like one.
    """
    offset, shares, waiting = raw.tell(), _packed_shares(raw, compression), deque[tuple[int, Future[bytes | None]]]()
    with ThreadPoolExecutor(threads) as pool:
        while True:
            while len(waiting) <= threads and (share := next(shares, None)):
                waiting.append((len(share), pool.submit(_unpacked, share, compression)))
            if not waiting or (data := waiting[0][1].result()) is None:
                break
            offset += waiting.popleft()[0]
            yield data
    raw.seek(offset)


def _packed_shares(raw: BinaryIO, compression: str) -> Iterator[bytes]:
    packed = b""
    while len(packed) < _MOST_SHARE_BYTES and (more := raw.read(_SHARE_BYTES)):
        searched, packed = len(packed), packed + more
        if start := _STREAM_STARTS[compression].search(packed, max(searched, _SHARE_BYTES)):
            yield packed[: start.start()]
            packed = packed[start.start() :]


def _unpacked(share: bytes, compression: str) -> bytes | None:
    members, parts, room = (
        _Members(io.BytesIO(share), _DECOMPRESSORS[compression]),
        list[bytes](),
        _MOST_UNPACKED_SHARE_BYTES,
    )
    with suppress(*_DAMAGE):
        while room > 0:
            if not (data := members.read(room)):
                return b"".join(parts)
            parts.append(data)
            room -= len(data)
    return None


class _Members:
    def __init__(self, raw: BinaryIO, decompressor: Callable[[], Any]) -> None:
        self._raw, self._decompressor = raw, decompressor
        self._member = decompressor()

    def read(self, size: int) -> bytes:
        while True:
            packed = b""
            if self._member.eof:
                packed = self._member.unused_data
                while not (packed := packed.lstrip(b"\0")):  # Zeros may pad a member.
                    if not (packed := self._raw.read(_CHUNK_BYTES)):
                        return b""
                self._member = self._decompressor()
            elif self._member.needs_input and not (packed := self._raw.read(_CHUNK_BYTES)):
                raise EOFError
            if data := self._member.decompress(packed, size):
                return data
