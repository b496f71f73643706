"""Examples are held in memory: load the files that files, folders, globs and archives stand for."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO

from pwsd.errors import InputError
from pwsd.formats.archives import is_archive, members
from pwsd.formats.files import decompressed, open_input, path_list, split_compression
from pwsd.formats.inputs import find_inputs
from pwsd.formats.options import ReadOptions
from pwsd.formats.readers.base import Source

MAX_FILE_BYTES = 512 << 20  # Of a file or an archive, unpacked.


@dataclass(frozen=True, kw_only=True)
class LoadedFile(Source):
    content: bytes = field(repr=False)  # Unpacked.
    is_named: bool = False  # By the user. Otherwise it may be a licence or a note beside the data.

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(io.BytesIO(self.content))


def load_files(paths: Sequence[str], encoding: str, limit: int = MAX_FILE_BYTES) -> Iterator[LoadedFile]:
    """Yield each file once, in an order that does not depend on that of `paths`."""
    options = ReadOptions(encoding=encoding)
    for found in find_inputs(path_list(paths)):
        room, is_named = limit, found.is_named and not is_archive(found.path)
        for path, stream in _streams(found.path):
            content = stream.read(room + 1)
            if (room := room - len(content)) < 0:
                raise InputError(
                    f"{found.path} unpacks to more than {limit >> 20} MiB, the limit for examples; give a part of it."
                )
            yield LoadedFile(path, options, content=content, is_named=is_named)


def _streams(path: str) -> Iterator[tuple[str, BinaryIO]]:
    if not is_archive(path):
        with open_input(path) as file:
            yield path, file
        return
    for member in members(path):
        name, compression = f"{path}/{member.name}", split_compression(member.name)[1]
        stream = io.BufferedReader(member)
        yield name, decompressed(stream, compression, name) if compression else stream
