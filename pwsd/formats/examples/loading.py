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
from pwsd.formats.records import read_texts

MAX_FILE_BYTES = 512 << 20  # Of a file or an archive, unpacked.
MAX_TEXT_BYTES = 64 << 20  # Of all corpora together, which become one batch.
_ANNOTATED_SUFFIXES = (".conllu", ".m2")  # They would pass for plain text.


@dataclass(frozen=True, kw_only=True)
class LoadedFile(Source):
    content: bytes = field(repr=False)  # Unpacked.
    is_named: bool = False  # By the user. Otherwise it may be a licence or a note beside the data.

    def open(self, threads: int = 1) -> io.BufferedReader:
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


def load_texts(paths: Sequence[str], encoding: str) -> dict[str, list[str]]:
    """Return the texts of each file that has any, in any format of corpus."""
    texts: dict[str, list[str]] = {}
    room = MAX_TEXT_BYTES
    for file in load_files(paths, encoding, MAX_TEXT_BYTES):
        if split_compression(file.path)[0].lower().endswith(_ANNOTATED_SUFFIXES):
            raise InputError(f"{file.path} is not a format of examples; give its sentences as plain text.")
        for text in read_texts(file):
            if (room := room - len(text.encode())) < 0:
                cause = f"With {file.path} the examples pass {MAX_TEXT_BYTES >> 20} MiB, their limit"
                raise InputError(f"{cause}; give a sample.")
            texts.setdefault(file.path, []).append(text)
    return texts


def _streams(path: str) -> Iterator[tuple[str, BinaryIO]]:
    if not is_archive(path):
        with open_input(path) as file:
            yield path, file
        return
    for member in members(path):
        name, compression = f"{path}/{member.name}", split_compression(member.name)[1]
        stream = io.BufferedReader(member)
        yield name, decompressed(stream, compression, name) if compression else stream
