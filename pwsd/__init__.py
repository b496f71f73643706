"""Learn from raw text which word fits its context, and apply that to text.

>>> import pwsd
>>> pwsd.correct("It took a hour.")
'It took an hour.'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pwsd.errors import InputError, ModelError, PwsdError, UsageError

if TYPE_CHECKING:
    from pwsd.api import (
        annotate,
        annotate_many,
        annotate_table,
        correct,
        correct_many,
        explain,
        restore,
        restore_many,
        speak,
        speak_many,
        tag,
        tag_many,
    )

__all__ = [
    "InputError",
    "ModelError",
    "PwsdError",
    "UsageError",
    "annotate",
    "annotate_many",
    "annotate_table",
    "correct",
    "correct_many",
    "explain",
    "restore",
    "restore_many",
    "speak",
    "speak_many",
    "tag",
    "tag_many",
]


def __getattr__(name: str) -> Any:
    """Load the functions, and with them NumPy and Numba, when one is first used."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = function = getattr(import_module("pwsd.api"), name)
    return function


def __dir__() -> list[str]:
    return __all__
