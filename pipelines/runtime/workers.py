"""Worker processes, for steps that hold the GIL. Loky's do not run the user's script again, as multiprocessing's do."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

from loky import BrokenProcessPool, ProcessPoolExecutor

from pwsd.errors import PwsdError

from .own_process import tune_process

_SECONDS_BETWEEN_LOOKS = 0.25
_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}  # Loky would take a loaded model for a leak, and restart.


class Processes:
    """Several threads may call at once."""

    def __init__(self, count: int, first_import: str = ".reading") -> None:
        self._pool = ProcessPoolExecutor(
            count, initializer=_prepare, initargs=(os.getpid(), first_import), env=_ENVIRONMENT
        )
        self._pool.submit(int)  # This starts them, so that they load the library while the driver loads Beam.

    def call(self, function: Callable[[], None]) -> None:
        self.start(function)()

    def start[Result](self, function: Callable[[], Result]) -> Callable[[], Result]:
        """Return a function that waits for the result."""
        with _explaining_death():
            return _explaining_death()(self._pool.submit(function).result)

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)


@contextmanager
def _explaining_death() -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool:
        raise PwsdError("A worker was killed, perhaps for want of memory; run again, with fewer --workers.") from None


def _prepare(driver: int, first_import: str) -> None:
    for stop in signal.SIGINT, signal.SIGTERM:  # They often go to the whole group, and are for the driver to handle.
        signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(driver,), daemon=True).start()
    tune_process()
    import_module(first_import, __package__)


def _end_with(driver: int) -> None:
    while os.getppid() == driver:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)
