"""The files of examples that a user's files, folders and globs stand for."""

import glob
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from pwsd.errors import InputError
from pwsd.formats import files
from pwsd.formats.archives import is_hidden


def example_files(arguments: Sequence[str]) -> dict[str, bool]:
    """Return each file once, in sorted order, and whether the user named it rather than its folder."""
    found: dict[str, bool] = {}
    for path in (match for argument in map(str, arguments) for match in _matches(argument)):
        if files.file_system(path).isdir(path):
            found = dict.fromkeys(_within(path), False) | found
        else:
            found[path] = True
    if not found:
        raise InputError(f"There is no file in {', '.join(map(str, arguments))}; check the name.")
    return dict(sorted(found.items()))


def _matches(pattern: str) -> list[str]:
    if files.exists(pattern) or not glob.has_magic(pattern):
        return [pattern]
    system = files.file_system(pattern)
    matches = [match for match in system.glob(pattern) if not is_hidden(PurePosixPath(match).name)]
    if not matches:
        raise InputError(f"No file matches {pattern}; check the name.")
    return list(map(system.unstrip_protocol, matches)) if files.is_remote(pattern) else matches


def _within(folder: str) -> Iterator[str]:
    system = files.file_system(folder)
    root = system.info(folder)["name"].rstrip("/")
    for found in system.find(folder):
        if not is_hidden(inside := found.removeprefix(root)):
            yield folder.rstrip("/") + inside
