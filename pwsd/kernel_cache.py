"""Numba's disk cache, made safe across upgrades and quick to load."""

import hashlib
from collections.abc import Iterator
from enum import EnumType
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class KernelCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first import its whole compiler and SciPy, which loading needs no part of."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        """Numba watches only the kernel's own file, though helpers and constants from others are compiled in."""
        return *super()._index_key(sig, codegen), hashlib.sha256(b"\0".join(_ingredients(self._py_func))).digest()


def _ingredients(function: Any) -> Iterator[bytes]:
    """Yield the digest of the function's file and the constants that it names, and the same for its helpers."""
    yield _file_digest(function.__code__.co_filename)
    names = sorted(_names(function.__code__))
    values = [function.__globals__.get(name) for name in names]
    values += [vars(module).get(name) for module in values if _is_our_module(module) for name in names]
    for value in values:
        # A compiled function keeps its source in `py_func`, and an intrinsic in `_defn`.
        if helper := getattr(value, "py_func", None) or getattr(value, "_defn", None):
            yield from _ingredients(helper) if helper is not function else ()
        elif isinstance(value, np.ndarray):
            yield value.tobytes()
        elif isinstance(value, EnumType):
            yield repr(list(value)).encode()
        elif isinstance(value, int | float | bytes | str | tuple | np.generic):
            yield repr(value).encode()


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _is_our_module(value: object) -> bool:
    return isinstance(value, ModuleType) and value.__name__.startswith("pwsd.")


@cache
def _file_digest(path: str) -> bytes:
    return hashlib.sha256(Path(path).read_bytes()).digest()
