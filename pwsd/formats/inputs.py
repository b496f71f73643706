"""From the files, folders and globs that a user names to a sorted list of inputs."""

import glob
import os
import posixpath
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

from pwsd.errors import InputError, UsageError
from pwsd.formats.files import absolute, exists, file_checksum, file_system, is_remote, unreadable

_HIDDEN = (".", "_", "~$")  # Office keeps its locks under the last.
_REMOTE_VERSIONS = ("ETag", "etag", "generation", "LastModified", "last_modified", "mtime", "created")


@dataclass(frozen=True)
class Input:
    path: str  # Absolute, or a URL.
    name: str  # Relative to the folder that holds everything the user named.
    size: int
    stamp: str  # Changes whenever the content may have.
    archive: Input | None = None  # Of an archive's member, whose path is the archive's followed by its own name.
    copy: str | None = None  # Where such a member can be read.
    is_named: bool = field(default=False, repr=False, compare=False)  # By an argument, and not only by its folder.

    def checksum(self) -> str:
        return file_checksum(self.copy or self.path)

    def is_unchanged(self) -> bool:
        path = (self.archive or self).path
        return exists(path) and _size_and_stamp(path)[1] == self.stamp


def find_inputs(arguments: Sequence[str], written: Sequence[str] = ()) -> list[Input]:
    """Return the inputs by name, each once. `written` are the places that the job replaces or fills."""
    if not arguments:
        raise UsageError("There is no input; give files, folders or globs.")
    written = [resolved(absolute(folder)) for folder in written]
    roots, found, named = [], {}, set()
    for argument in arguments:
        try:
            root, matches, files = _expand(argument, written)
        except OSError as error:
            raise unreadable(error.filename or argument, error) from None
        roots.append(root)
        found.update(files)
        named.update(matches)
    common = posixpath.commonpath([_rooted(root) for root in roots])
    inputs = (
        Input(path, _rooted(path).removeprefix(common).lstrip("/"), *known, is_named=path in named)
        for path, known in found.items()
    )
    return sorted(inputs, key=lambda found: found.name)


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def is_hidden(path: str, root: str = "") -> bool:
    return any(part.startswith(_HIDDEN) for part in path.removeprefix(root).split("/"))


def _expand(argument: str, written: Sequence[str]) -> tuple[str, list[str], dict[str, tuple[int, str]]]:
    """Return the folder that an argument's names are relative to, what it matches, and its files."""
    path = absolute(argument)
    if argument and exists(path):  # A name that exists is no pattern, whatever brackets it has.
        matches, root = [path], path if _is_folder(path) else path.rpartition("/")[0]
    elif glob.has_magic(argument):
        matches, root = _matches(argument)
    else:
        raise InputError(f"There is no file or folder {argument}; check the name.")
    for folder in written:
        if is_within(resolved(root), folder) or (matches == [path] and is_within(resolved(path), folder)):
            raise UsageError(f"The input {argument} lies in {folder}, which this run writes; choose another place.")
    files = {
        file: _size_and_stamp(file, listed)
        for match in matches
        for file, listed in (_files_under(match) if _is_folder(match) else [(match, None)])
        if not any(is_within(real, folder) for real in [resolved(file)] for folder in written)
    }
    if not files:
        raise InputError(f"No file matches {argument}; check the name (names that start with . or _ are left out).")
    return root, matches, files


def _matches(pattern: str) -> tuple[list[str], str]:
    parts = pattern.removeprefix("file://").split("/")
    fixed = list(takewhile(lambda part: not glob.has_magic(part) or _is_literal_folder(parts, part), parts[:-1]))
    root, rest = absolute("/".join([*fixed, ""])), "/".join(parts[len(fixed) :])
    if is_remote(root):
        files = file_system(root)
        matches = [files.unstrip_protocol(match) for match in files.glob(f"{root}/{rest}")]
    else:
        matches = [absolute(f"{root}/{match}") for match in glob.glob(rest, root_dir=root, recursive=True)]  # noqa: PTH207
    return [match for match in matches if rest.startswith(_HIDDEN) or not is_hidden(match, root)], root


def _is_literal_folder(parts: Sequence[str], part: str) -> bool:
    return exists("/".join(parts[: parts.index(part) + 1]))


def _files_under(folder: str) -> Iterator[tuple[str, dict[str, Any] | None]]:
    if is_remote(folder):
        files = file_system(folder)
        for key, listed in files.find(folder, detail=True).items():
            if not key.endswith("/") and not is_hidden(path := files.unstrip_protocol(key), folder):
                yield path, listed
        return
    for entry in Path(folder).iterdir():
        if entry.name.startswith(_HIDDEN):
            continue
        if not entry.is_dir():
            yield str(entry), None
        elif not any(entry.samefile(above) for above in entry.parents):  # A link upwards would lead in a circle.
            yield from _files_under(str(entry))


def _is_folder(path: str) -> bool:
    return file_system(path).isdir(path) if is_remote(path) else Path(path).is_dir()


def _size_and_stamp(path: str, listed: dict[str, Any] | None = None) -> tuple[int, str]:
    if is_remote(path):
        details = listed or file_system(path).info(path)
        version = next((details[name] for name in _REMOTE_VERSIONS if details.get(name)), "")
        return details["size"], f"{details['size']}-{version}"
    status = Path(path).stat()
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path} is a pipe or a device, which cannot be read twice; save it to a file first.")
    # A copy can keep the old time of modification, but never the time of the last change of status.
    return status.st_size, f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"


def resolved(path: str) -> str:
    return path if is_remote(path) else os.path.realpath(path or "/")


def _rooted(path: str) -> str:
    return "/" + path.replace("://", "/").lstrip("/")
