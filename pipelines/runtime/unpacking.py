"""Make the files within tar and zip archives inputs like any other, by copying them to the work folder."""

import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from pwsd.errors import InputError
from pwsd.formats.archives import is_archive, members, without_archive_suffix
from pwsd.formats.checksums import digest
from pwsd.formats.files import create
from pwsd.formats.inputs import Input

from .options import RunOptions
from .steps import run_steps, stop_if_aborted

_BYTES_ALWAYS_ALLOWED, _MOST_GROWTH = 1 << 30, 200
_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class _Archive:
    input: Input
    work: str

    @property
    def key(self) -> str:
        return digest(self.input)

    @property
    def size(self) -> int:
        return self.input.size

    def copy_of(self, number: int) -> str:
        """Never the member's own name, which may be anything."""
        return f"{self.work}/unpacked/{self.key}/{number}"


def with_members(inputs: Sequence[Input], is_named_alone: bool, work: str, options: RunOptions) -> list[Input]:
    """Put each archive's files in its place, as those of a folder with its name."""
    archives = [_Archive(found, work) for found in inputs if is_archive(found.path)]
    if not archives:
        return list(inputs)
    listings, _ = run_steps("Unpacking", _unpack, archives, work, options)
    taken = Counter(without_archive_suffix(found.name) for found in inputs)
    taken.update({str(folder) for found in inputs for folder in PurePosixPath(found.name).parents})
    unpacked = [found for found in inputs if not is_archive(found.path)]
    for archive, listing in zip(archives, listings, strict=True):
        packed, stem = archive.input, without_archive_suffix(archive.input.name)
        folder = "" if is_named_alone else f"{stem if stem and taken[stem] == 1 else packed.name}/"
        unpacked += [
            Input(f"{packed.path}/{name}", folder + name, size, packed.stamp, packed, archive.copy_of(number))
            for number, (name, size) in enumerate(listing)
        ]
    return sorted(unpacked, key=lambda found: found.name)


def _unpack(archive: _Archive) -> list[tuple[str, int]]:
    path, room = archive.input.path, max(_BYTES_ALWAYS_ALLOWED, _MOST_GROWTH * archive.size)
    listing: list[tuple[str, int]] = []
    for member in members(path):
        if (room := room - member.size) < 0:
            raise InputError(
                f"{path} unpacks to over {_MOST_GROWTH} times its size; if that is right, unpack it first."
            )
        stop_if_aborted()
        with create(archive.copy_of(len(listing))) as file:
            shutil.copyfileobj(member, file, _CHUNK_BYTES)
        listing.append((member.name, member.size))
    if not listing:
        raise InputError(f"{path} holds no file (names that start with . or _ are left out); check the archive.")
    return listing
