"""Beam and Arrow load some packages wherever they are installed. A local run uses none of them.

They take over a second, and BigQuery's HTTP library opens a socket as it is imported.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_NEEDLESS = ("pandas", "boto3", "pymongo", "bson", "apache_beam.io.gcp.bigquery")


class _Hiding:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name in _NEEDLESS:
            raise ModuleNotFoundError(f"pwsd's local workers do without {name}", name=name)


@contextmanager
def without_needless_imports() -> Iterator[None]:
    """Only for pwsd's own processes: Beam does without what it missed for as long as the process lives."""
    sys.meta_path.insert(0, hiding := _Hiding())
    try:
        yield
    finally:
        sys.meta_path.remove(hiding)
