"""Tell the user why the first run after an install is slow."""

import sys
from functools import cache

from numba.core import event


class _FirstCompilation(event.Listener):
    announced = False

    def on_start(self, event: event.Event) -> None:
        if not self.announced and event.data["dispatcher"].py_func.__module__.startswith("pwsd."):
            self.announced = True
            print("Compiling pwsd's kernels; this happens once for each install.", file=sys.stderr, flush=True)

    def on_end(self, event: event.Event) -> None:
        pass


@cache
def announce_compiling() -> None:
    event.register("numba:compile", _FirstCompilation())  # A kernel that is loaded from the cache sends no event.
