"""The user's cache folder, and the one way to write a local file."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

from pwsd.system.access import copy_access


def user_cache() -> Path:
    return Path(os.environ.get("PWSD_CACHE") or user_cache_path("pwsd"))


@contextmanager
def create_local(path: Path) -> Iterator[BinaryIO]:
    """The file appears under its name only when whole, with the access of any that it replaces."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{uuid.uuid4().hex}.unfinished")
    try:
        with unfinished.open("wb") as file:
            if path.exists():
                copy_access(path, unfinished)
            yield file
        unfinished.replace(path)
    except BaseException:
        unfinished.unlink(missing_ok=True)
        raise
