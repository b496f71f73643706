"""Beam itself, without its stray warnings."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

__all__ = ["beam", "without_stray_warnings"]

# By logger: of a BigQuery library that nobody asked for, and that threads would not run in parallel, though they do.
_STRAY = {"": "apitools not found", "apache_beam.runners.portability.fn_api_runner.fn_runner": "If direct_num_workers"}


@contextmanager
def without_stray_warnings() -> Iterator[None]:
    def is_wanted(record: logging.LogRecord) -> bool:
        return not str(record.msg).startswith(tuple(_STRAY.values()))

    with ExitStack() as stack:
        # Beam logs through the root logger, which would get a handler of its own if it had none.
        logging.root.addHandler(handler := logging.NullHandler())
        stack.callback(logging.root.removeHandler, handler)
        for logger in map(logging.getLogger, _STRAY):
            logger.addFilter(is_wanted)
            stack.callback(logger.removeFilter, is_wanted)
        yield


with without_stray_warnings():
    import apache_beam as beam
