"""Compiled kernels on disk, a checked file for each.

Numba's own cache watches only a kernel's own file, trusts whatever it reads, and ignores a folder that is read-only.
Every name that Numba keeps private is used in this file alone.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import EnumType
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from xxhash import xxh3_128_digest, xxh3_128_hexdigest

from pwsd.system.disk import create_local, user_cache

_CHECKSUM_BYTES = 16
_CONFIG: Any = numba.config  # Its settings are made as it is imported.
_FILES_WITH_OPTIONS = __file__, str(Path(__file__).with_name("jit.py"))
WITHOUT_REFERENCE_COUNTS = {"_nrt": False}  # An option of `njit`.


def cache_on_disk(compiled: Any) -> None:
    compiled._cache = _KernelCache(compiled.py_func)


class _KernelCache(NullCache):
    def __init__(self, function: Any) -> None:
        self._function = function

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)  # Refreshing the context would import the whole compiler, and SciPy.
        for path in self._paths(sig, target_context):
            with suppress(OSError):
                stored = path.read_bytes()
                if xxh3_128_digest(content := stored[_CHECKSUM_BYTES:]) == stored[:_CHECKSUM_BYTES]:
                    return CompileResult._rebuild(target_context, *pickle.loads(content))
        _announce_compiling()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # It holds addresses that only this process has.
            return
        content = serialize.dumps(cres._reduce())
        for path in self._paths(sig, cres.target_context):
            with suppress(OSError), create_local(path) as file:
                file.write(xxh3_128_digest(content) + content)
                return

    def _paths(self, signature: Any, context: Any) -> list[Path]:
        """Where the kernel may lie. The name covers all that decides its code, and not where pwsd is installed."""
        function = self._function
        made_for = sys.implementation.cache_tag, numba.__version__, np.__version__, context.codegen().magic_tuple()
        arguments = str(signature), _fields(signature)
        described = repr((function.__module__, arguments, made_for, _CONFIG.BOUNDSCHECK)).encode()
        options = map(_file_digest, _FILES_WITH_OPTIONS)
        key = xxh3_128_hexdigest(b"\0".join([described, *options, *_ingredients(function)]))
        own = Path(function.__code__.co_filename).with_name("__pycache__")
        folders = [Path(_CONFIG.CACHE_DIR, "pwsd")] if _CONFIG.CACHE_DIR else []
        return [folder / f"{function.__name__}-{key}.kernel" for folder in (*folders, own, user_cache() / "kernels")]


@cache
def _announce_compiling() -> None:
    if sys.stderr is not None:
        print("Compiling pwsd's kernels; this happens once for each install.", file=sys.stderr, flush=True)


def _fields(kinds: Iterable[Any]) -> list[Any]:
    """Return the fields of the named tuples among some types. A type's name leaves them out, but they decide code."""
    tuples: Iterator[Any] = (kind for kind in kinds if isinstance(kind, numba.types.BaseTuple))
    return [(getattr(kind, "instance_class", None), getattr(kind, "fields", None), _fields(kind)) for kind in tuples]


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
            yield repr((value.dtype, value.shape)).encode() + value.tobytes()
        elif isinstance(value, type) and issubclass(value, tuple):
            yield repr(getattr(value, "_fields", ())).encode()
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
