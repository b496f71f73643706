"""Beam itself, imported without its stray warning."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

__all__ = ["beam", "quiet_root_logger"]


@contextmanager
def quiet_root_logger() -> Iterator[None]:
    """Beam logs through the root logger, which would print the message and keep a handler ever after."""
    root, handler = logging.getLogger(), logging.NullHandler()
    root.addHandler(handler)
    try:
        yield
    finally:
        root.removeHandler(handler)


with quiet_root_logger():
    import apache_beam as beam
