"""The one way to files: local paths and fsspec URLs, compressed or not, as the name says."""

import hashlib
import io
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from pwsd.errors import InputError, UsageError
from pwsd.formats.packing import compressor, decompressed
from pwsd.system.disk import create_local

if TYPE_CHECKING:
    from fsspec import AbstractFileSystem

COMPRESSIONS = ("gz", "bz2", "xz", "zst")
PARQUET_START = b"PAR1"
_CHUNK_BYTES = 1 << 16
_SAME_SCHEMES = {"s3a": "s3", "gcs": "gs"}

AnyPath = str | os.PathLike[str]


def path_list(paths: AnyPath | Sequence[AnyPath]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def is_remote(path: str | Path) -> bool:
    return "://" in str(path)


def absolute(path: str | Path) -> str:
    """Return the one spelling of a path, which means the same in another process."""
    path = str(path).removeprefix("file://")
    if (scheme := path.partition("://")[0]) in _SAME_SCHEMES and is_remote(path):
        path = _SAME_SCHEMES[scheme] + path.removeprefix(scheme)
    return path.rstrip("/") if is_remote(path) else os.path.abspath(path)  # noqa: PTH100 (it keeps links as named)


def file_system(path: str | Path) -> AbstractFileSystem:
    import fsspec  # Not at the top: the filters start without it.

    protocol = str(path).partition("://")[0] if is_remote(path) else "file"
    try:
        # Other processes write to the same folders, so a remembered listing would be stale.
        return fsspec.filesystem(protocol, use_listings_cache=False)
    except ImportError as error:
        extra = _SAME_SCHEMES.get(protocol, protocol)
        has_extra = extra in _SAME_SCHEMES.values()
        remedy = f'install the extra with pip install "pwsd[{extra}]"' if has_extra else str(error).rstrip(".")
        raise UsageError(f"{path} needs a package that is missing: {remedy}.") from None
    except ValueError:
        raise UsageError(
            f"{path} starts with the unknown scheme {protocol}://; give a path, or an s3:// or gs:// URL."
        ) from None


def split_compression(path: str | Path) -> tuple[str, str | None]:
    """Return a name without its compression suffix, and that suffix."""
    stem, _, suffix = str(path).rpartition(".")
    suffix = {"gzip": "gz", "zstd": "zst"}.get(suffix.lower(), suffix.lower())
    return (stem, suffix) if stem and suffix in COMPRESSIONS else (str(path), None)


def exists(path: str | Path) -> bool:
    return file_system(path).exists(path) if is_remote(path) else Path(path).exists()


def open_raw(path: str | Path) -> io.BufferedReader:
    """Open a file as it is stored, seekable. Failures are `OSError`s."""
    if is_remote(path):
        return io.BufferedReader(file_system(path).open(path, "rb", block_size=8 << 20), _CHUNK_BYTES)
    return Path(path).open("rb")


def read_bytes(path: str | Path) -> bytes:
    """Return a file as it is stored. Failures are `OSError`s."""
    return file_system(path).cat_file(path) if is_remote(path) else Path(path).read_bytes()


def file_checksum(path: str | Path) -> str:
    """Return the SHA-256 of a file as it is stored."""
    with open_raw(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def open_input(path: str | Path, copy: str | None = None, threads: int = 1) -> io.BufferedReader:
    """Open a user's file, or a copy of it, decompressing by its name. A missing or damaged one raises `InputError`."""
    try:
        raw = open_raw(copy or path)
    except OSError as error:
        raise unreadable(path, error) from None
    compression = split_compression(path)[1]
    # In a name such as a.parquet.gzip, the suffix tells how the pages within are compressed.
    if not compression or raw.peek(len(PARQUET_START)).startswith(PARQUET_START):
        return raw
    return decompressed(raw, compression, str(path), threads)


def read_input(path: str | Path) -> bytes:
    """Return the whole of what `open_input` gives."""
    with open_input(path) as file:
        return file.read()


def unreadable(path: str | Path, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(f"There is no file {path}; check the name.")
    return InputError(f"{path} cannot be read: {error.strerror or error}.")


@contextmanager
def create(path: str | Path, compression: str | None = None) -> Iterator[BinaryIO]:
    """Write a file, and its folders. It appears under its name only when whole."""
    with _create_remote(str(path)) if is_remote(path) else create_local(Path(path)) as file:
        if compression is None:
            yield file
        else:
            with compressor(file, compression) as packed:
                yield packed


def write_bytes(path: str | Path, content: bytes) -> None:
    with create(path) as file:
        file.write(content)


def remove(path: str | Path) -> None:
    """Remove a file or a whole folder, if it is there."""
    if not is_remote(path):
        with suppress(FileNotFoundError):
            _remove_tree(Path(path)) if stat.S_ISDIR(os.lstat(path).st_mode) else Path(path).unlink()
        return
    files = file_system(path)
    for found in files.find(path):  # One by one, since `rm` would take brackets in a name for a pattern.
        with suppress(FileNotFoundError):
            files.rm_file(found)


def names_in(folder: str | Path) -> list[str]:
    """Return the names directly in a folder, which need not exist."""
    try:
        if is_remote(folder):
            # S3's console, and others, make an empty folder as an object whose key ends in a slash.
            names = (path.rpartition("/")[2] for path in file_system(folder).ls(folder, detail=False))
            return list(filter(None, names))
        return [path.name for path in Path(folder).iterdir()]
    except FileNotFoundError:
        return []


def names_under(folder: str) -> list[str]:
    """Return the paths of all files within a folder, relative to it."""
    if is_remote(folder):
        root = folder.partition("://")[2].lstrip("/")
        return [found.lstrip("/").removeprefix(f"{root}/") for found in file_system(folder).find(folder)]
    return [(inner / name).relative_to(folder).as_posix() for inner, _, names in Path(folder).walk() for name in names]


def _remove_tree(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except PermissionError:  # A folder that its owner made read-only.
        for inner, _, _ in folder.walk():
            inner.chmod(stat.S_IRWXU)
        shutil.rmtree(folder)


@contextmanager
def _create_remote(path: str) -> Iterator[BinaryIO]:
    with tempfile.TemporaryDirectory(prefix="pwsd-") as folder:
        with Path(folder, "upload").open("wb") as file:
            yield file
        file_system(path).put_file(file.name, path)
