"""Beam transforms and jobs, readers and writers, and the command line.

The public names are loaded when first used, since the command line must start without Beam.
"""

from importlib import import_module
from typing import Any

_MODULE_OF = {
    "Annotate": "transforms",
    "BuildModel": "build_transform",
    "CorrectArticles": "transforms",
    "ReadOptions": "options",
    "RejectLimit": "options",
    "RestoreArticles": "transforms",
    "RunOptions": "options",
    "SpeakNumbers": "transforms",
    "TagSenses": "transforms",
    "WriteOptions": "options",
    "annotate_files": "annotate",
    "build_model": "build",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
