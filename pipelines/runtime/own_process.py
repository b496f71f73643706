"""Settings for a process that pwsd started, or that is the `pwsd` command. A caller's own is left as it is."""

import atexit
import ctypes
import gc
import os
import signal
from typing import NoReturn

from pwsd.errors import Terminated

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
# By glibc's numbers: M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD.
_MALLOC_SETTINGS = {-1: 128 << 20, -2: 64 << 20, -3: 32 << 20}


def tune_process() -> None:
    """Call this before NumPy is imported."""
    # Starting the linear-algebra threads takes longer than a filter's whole answer, and workers bring their own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _keep_freed_memory()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Nothing needs collecting as the process ends.


def stop_cleanly_on_sigterm() -> None:
    def stop(*_: object) -> NoReturn:
        raise Terminated

    signal.signal(signal.SIGTERM, stop)


def _keep_freed_memory() -> None:
    """Otherwise each batch's arrays go back to the system, and the next batch faults their pages in again."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for setting, size in _MALLOC_SETTINGS.items():
            mallopt(setting, size)
