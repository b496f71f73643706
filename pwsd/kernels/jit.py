"""How kernels are compiled: once, cached on disk, and free of the GIL."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numba.extending
from llvmlite import ir
from numba.core import cgutils, types

from pwsd.kernels.cache import KernelCache

_njit: Callable[..., Any] = numba.njit  # Its type stub lacks options that it takes.


def kernel[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    """Compile a function that Python calls. Each new mix of argument types, read-only included, compiles again."""
    compiled = _njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def filling_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a kernel that makes no array and returns none. It counts no references, which is far quicker."""
    return kernel(function, _nrt=False)


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a helper that only kernels call: once for each mix of types, so callers widen integers with `+ 0`."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, _njit(error_model="numpy", **options)(function))


def intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Define an operation in LLVM's terms. Kernels call it without its first argument, the typing context."""
    return numba.extending.intrinsic(definition)


@intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Start loading the element at a flat index, which will be needed soon."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, cgutils.int32_t(0), cgutils.int32_t(3), cgutils.int32_t(1)])

    return types.void(array, types.int64), generate
