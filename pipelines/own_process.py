"""Settings for a process that does nothing but run a local job. A caller's own process is left as it is."""

import atexit
import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Beam and Arrow load these wherever they are installed. That takes over a second, and the last one opens a socket.
_NEEDLESS = ("pandas", "boto3", "pymongo", "bson", "apache_beam.io.gcp.bigquery")
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
# By glibc's numbers: M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD.
_MALLOC_SETTINGS = {-1: 128 << 20, -2: 64 << 20, -3: 32 << 20}


@contextmanager
def tuned_process() -> Iterator[None]:
    _keep_freed_memory()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Nothing needs collecting as the process ends.
    sys.meta_path.insert(0, hiding := _Hiding())
    try:
        yield
    finally:
        sys.meta_path.remove(hiding)


def _keep_freed_memory() -> None:
    """Otherwise each batch's arrays go back to the system, and the next batch faults their pages in again."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for setting, size in _MALLOC_SETTINGS.items():
            mallopt(setting, size)


class _Hiding:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in _NEEDLESS:
            raise ModuleNotFoundError(f"pwsd's local jobs do without {name}", name=name)
