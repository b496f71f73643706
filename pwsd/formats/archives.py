"""The files within a tar or zip archive. Their names are only ever labels: nothing is written under them here."""

import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from pathlib import PurePosixPath
from typing import Any

from pwsd.errors import InputError
from pwsd.formats.files import open_input
from pwsd.formats.inputs import is_hidden
from pwsd.formats.packing import decompressed

_SUFFIX = re.compile(r"\.(zip|tar(\.(gz|gzip|bz2|xz|zst|zstd))?|t(?P<short>gz|bz2|xz|zst))$", re.IGNORECASE)
_MOST_MEMBERS = 1_000_000
_CHUNK_BYTES = 1 << 20
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, zstd.ZstdError, EOFError, OSError, ValueError)


class Member(io.RawIOBase):
    def __init__(self, archive: str, name: str, size: int, stream: Any) -> None:
        self.name, self.size = name, size
        self._archive, self._stream = archive, stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._stream.readinto(buffer)
        except (tarfile.TarError, *_ZIP_ERRORS) as error:
            raise _damaged(self._archive, error) from None


def is_archive(path: str) -> bool:
    return bool(_SUFFIX.search(path))


def without_archive_suffix(name: str) -> str:
    return _SUFFIX.sub("", name)


def members(path: str) -> Iterator[Member]:
    """Yield the files that are not hidden, in the archive's order. Each can be read until the next is asked for."""
    seen: set[str] = set()
    for member in _zip_members(path) if path.lower().endswith(".zip") else _tar_members(path):
        if member.name in seen:
            raise InputError(f"{path} holds {member.name} twice; unpack it, and keep the one that you mean.")
        seen.add(member.name)
        if len(seen) > _MOST_MEMBERS:
            raise InputError(f"{path} holds over {_MOST_MEMBERS:,} files; join them into JSON Lines.")
        yield member


def _visible_name(archive: str, stored: str) -> str | None:
    name = PurePosixPath(stored.replace("\\", "/").lstrip("/"))
    if ".." in name.parts:
        raise InputError(f"{archive} holds {stored}, a name that leads out of the archive; pack it again without that.")
    return None if is_hidden(str(name)) or not name.parts else str(name)


def _tar_members(path: str) -> Iterator[Member]:
    with open_input(path) as file:
        short = (found := _SUFFIX.search(path)) and found["short"]
        stream = decompressed(file, short.lower(), path) if short else file
        try:
            with tarfile.open(fileobj=stream, mode="r|", stream=True) as archive:  # type: ignore[call-overload]
                for entry in iter(archive.next, None):
                    if entry.isdir() or not (name := _visible_name(path, entry.name)):
                        continue
                    if not entry.isfile() or not (inner := archive.extractfile(entry)):
                        raise _no_file(path, name)
                    yield Member(path, name, entry.size, inner)
                _check_end(archive.fileobj)
        except tarfile.TarError as error:
            raise _damaged(path, error) from None


def _check_end(rest: tarfile._Fileobj) -> None:
    """tarfile takes a missing or damaged header for the archive's end. A true end is two blocks of zeros."""
    size = 0
    while chunk := rest.read(_CHUNK_BYTES):
        size += len(chunk)
        if chunk.strip(b"\0"):
            raise tarfile.ReadError("data follows what seems its end")
    if not size:
        raise tarfile.ReadError("it ends too early")


def _zip_members(path: str) -> Iterator[Member]:
    with open_input(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                for entry in archive.infolist():
                    if entry.is_dir() or not (name := _visible_name(path, entry.filename)):
                        continue
                    if stat.S_ISLNK(entry.external_attr >> 16):
                        raise _no_file(path, name)
                    with archive.open(entry) as inner:
                        yield Member(path, name, entry.file_size, inner)
        except RuntimeError:  # NotImplementedError is one too.
            raise InputError(f"{path} is encrypted, or packed in a way that Python lacks; unpack it first.") from None
        except _ZIP_ERRORS as error:
            raise _damaged(path, error) from None


def _no_file(path: str, name: str) -> InputError:
    return InputError(f"In {path}, {name} is a link or a device; unpack the archive, and give its folder.")


def _damaged(path: str, error: Exception) -> InputError:
    return InputError(f"{path} is truncated, damaged or no such archive ({error}); download or copy it again.")
