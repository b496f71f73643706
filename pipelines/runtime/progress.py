"""A progress bar with rate and time left, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def progress_bar(label: str, total_bytes: int) -> Iterator[Callable[[int], None] | None]:
    """Give a function that shows how many bytes are done, or None where nobody would see it."""
    if not is_watched():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn(label), progress.BarColumn(), progress.TaskProgressColumn()
    timing = progress.TransferSpeedColumn(), progress.TimeRemainingColumn(), progress.TextColumn("left")
    with progress.Progress(*columns, *timing, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(label, total=total_bytes)
        bar.advance(task, 0)  # The rate is measured from the first sample on.
        yield lambda done: bar.update(task, completed=done, refresh=True)
