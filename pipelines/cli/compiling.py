"""Tell the user why the first run after an install is slow."""

from functools import cache

import click
from numba.core import event


class _FirstCompilation(event.Listener):
    announced = False

    def on_start(self, event: event.Event) -> None:
        if not self.announced:
            self.announced = True
            click.echo("Compiling kernels; this happens once for each install.", err=True)

    def on_end(self, event: event.Event) -> None:
        pass


@cache
def announce_compiling() -> None:
    event.register("numba:compile", _FirstCompilation())  # A kernel that is loaded from the cache sends no event.
