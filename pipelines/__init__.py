"""Beam transforms and jobs, and the command line.

The public names are loaded when first used, since the command line must start without Beam.
"""

from importlib import import_module
from typing import Any

_MODULE_OF = {
    "Annotate": ".transforms.annotate",
    "BuildModel": ".transforms.build",
    "CorrectArticles": ".transforms.annotate",
    "ReadOptions": "pwsd.formats.options",
    "RejectLimit": ".runtime.options",
    "RestoreArticles": ".transforms.annotate",
    "RunOptions": ".runtime.options",
    "SpeakNumbers": ".transforms.annotate",
    "TagSenses": ".transforms.annotate",
    "WriteOptions": "pwsd.formats.options",
    "annotate_files": ".jobs.annotate",
    "build_model": ".jobs.build",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
