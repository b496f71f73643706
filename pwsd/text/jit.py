"""Kernels that only fill arrays that they are given."""

from typing import cast

import numba

from pwsd.jit import Function


def filling_kernel(function: Function) -> Function:
    """Compile a kernel that makes no array and returns none. It counts no references, which is far quicker."""
    options = {"no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))
