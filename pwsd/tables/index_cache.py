"""Keep arrays that are slow to derive from a model in the user's cache folder, and memory-map them."""

import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from pwsd.files import user_cache

_LAYOUT = 1  # Raise it when the derived arrays change their meaning.
_FOLDERS_KEPT = 12  # Nightly rebuilds must not fill the disk.

Arrays = Mapping[str, Any]


def cached_arrays(name: str, derive: Callable[[], Arrays]) -> Arrays:
    """Return what `derive` gives. The cache only saves time: where it cannot be read or written, derive again."""
    folder = user_cache() / "index" / f"{name}-{_LAYOUT}"
    with suppress(OSError, ValueError, EOFError):
        return _load(folder)
    arrays = derive()
    with suppress(OSError):
        _store(folder, arrays)
        return _load(folder)
    return arrays


def _load(folder: Path) -> Arrays:
    names = (folder / "names").read_text().split()
    arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in names}
    with suppress(OSError):
        folder.touch()
    return arrays


def _store(folder: Path, arrays: Arrays) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    for stale in [folder, *sorted(folder.parent.iterdir(), key=os.path.getmtime)[:-_FOLDERS_KEPT]]:
        shutil.rmtree(stale, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as unfinished:
        for name, array in arrays.items():
            np.save(Path(unfinished, name), array)
        Path(unfinished, "names").write_text(" ".join(arrays))
        Path(unfinished).rename(folder)
