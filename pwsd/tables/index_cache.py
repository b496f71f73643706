"""Keep arrays that are slow to derive from a model in the user's cache folder, and memory-map them."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64_hexdigest

from pwsd.formats.files import create, remove, write_bytes
from pwsd.system.disk import user_cache

_CHECKSUMS = "checksums.json"
_LAYOUT = 2  # Raise it when the derived arrays change their meaning.
_FOLDERS_KEPT = 12  # Nightly rebuilds must not fill the disk.

Arrays = Mapping[str, Any]


def cached_arrays(name: str, derive: Callable[[], Arrays]) -> Arrays:
    """Return what `derive` gives. The cache only saves time: where it is damaged or out of reach, derive again."""
    folder = user_cache() / "index" / f"{name}-{_LAYOUT}"
    with suppress(OSError, ValueError):
        return _load(folder)
    arrays = derive()
    with suppress(OSError):
        _store(folder, arrays)
        return _load(folder)
    return arrays


def _load(folder: Path) -> Arrays:
    paths = list(folder.glob("*.npy"))
    if (folder / _CHECKSUMS).read_bytes() != _checksums(paths):
        raise ValueError(f"{folder} is damaged")
    arrays = {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in paths}
    with suppress(OSError):
        folder.touch()
    return arrays


def _store(folder: Path, arrays: Arrays) -> None:
    """The checksums come last, so that an unfinished folder is one more that is damaged."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    for stale in [folder, *sorted(folder.parent.iterdir(), key=os.path.getmtime)[:-_FOLDERS_KEPT]]:
        remove(stale)
    folder.mkdir(0o700)  # The model may be private.
    for name, array in arrays.items():
        with create(folder / f"{name}.npy") as file:
            np.save(file, array)
    write_bytes(folder / _CHECKSUMS, _checksums(folder / f"{name}.npy" for name in arrays))


def _checksums(paths: Iterable[Path]) -> bytes:
    """They go by name, so that a missing array shows too."""
    checksums = {path.name: xxh3_64_hexdigest(np.memmap(path, mode="r").data) for path in paths}
    return json.dumps(checksums, sort_keys=True).encode()
