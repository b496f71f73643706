"""Who may read a file. What replaces a file must be no easier to read than it was."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_ACCESS_LISTS = ("system.posix_acl_access", "system.posix_acl_default")


def copy_access(old: Path, new: Path) -> None:
    """Give a file or folder the owner, group, mode and access lists of another, as far as the user may."""
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    for owner in status.st_uid, -1:  # Only root can give a file away.
        with suppress(OSError):
            os.chown(new, owner, status.st_gid)
            break
    for name in _ACCESS_LISTS if hasattr(os, "getxattr") else ():
        with suppress(OSError):
            os.removexattr(new, name)
        with suppress(OSError):
            os.setxattr(new, name, os.getxattr(old, name))
    if new.stat().st_gid != status.st_gid:  # The old group's rights are not another group's.
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    with suppress(PermissionError):  # Some mounted file systems have no modes.
        new.chmod(mode)


def shut_out_as(file: Path, folders: Iterable[Path]) -> None:
    """Keep a file from those who may not enter these folders, which guarded the file that it follows."""
    mode = stat.S_IMODE(file.stat().st_mode)
    for entry in (folder.stat().st_mode for folder in folders):
        mode &= ~(stat.S_IRWXG * (not entry & stat.S_IXGRP) | stat.S_IRWXO * (not entry & stat.S_IXOTH))
    with suppress(PermissionError):
        file.chmod(mode)


def most_private(paths: Iterable[Path]) -> Path | None:
    """Return the file that the fewest may read, among those that exist."""

    def openness(path: Path) -> tuple[int, int, Path]:
        mode = path.stat().st_mode
        return mode & stat.S_IROTH, mode & stat.S_IRGRP, path

    return min(filter(Path.is_file, paths), key=openness, default=None)
