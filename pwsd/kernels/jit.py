"""How kernels are compiled: once, cached on disk, and free of the GIL."""

from collections.abc import Callable
from typing import Any, cast

import numba

from pwsd.kernels.cache import WITHOUT_REFERENCE_COUNTS, cache_on_disk

_njit: Callable[..., Any] = numba.njit  # Its type stub lacks options that it takes.


def kernel[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    """Compile a function that Python calls. Each new mix of argument types, read-only included, compiles again."""
    compiled = _njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    cache_on_disk(compiled)
    return cast(Function, compiled)


def filling_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a kernel that makes no array and returns none. It counts no references, which is far quicker."""
    return kernel(function, **WITHOUT_REFERENCE_COUNTS)


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a helper that only kernels call: once for each mix of types, so callers widen integers with `+ 0`."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, _njit(error_model="numpy", **options)(function))
