"""Arithmetic on 32 floats at once, for kernels. LLVM maps it to whatever vector registers the processor has.

Numba vectorizes loops, but keeps no sums in registers across them, which a matrix product needs.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from pwsd.kernels.jit import intrinsic

LANES = 32
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> tuple[Any, Any]:
    vector = ir.VectorType(context.get_data_type(array_type.dtype), LANES)
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer()), vector


def _spread(builder: Any, single: Any) -> Any:
    first = builder.insert_element(_FLOATS(ir.Undefined), single, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)([0] * LANES))


@intrinsic
def load(typing_context: Any, array: Any, index: Any) -> Any:
    """`load(array, flat_index)` reads from a contiguous array of float32 or signed integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, vector = _address(context, builder, array, *arguments)
        values = builder.load(address, align=1, typ=vector)
        return values if array.dtype == types.float32 else builder.sitofp(values, _FLOATS)

    return _Lanes()(array, types.int64), generate


@intrinsic
def store(typing_context: Any, array: Any, index: Any, lanes: Any) -> Any:
    """`store(array, flat_index, lanes)` writes to a contiguous array of float32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2])[0], align=1)

    return types.void(array, types.int64, lanes), generate


@intrinsic
def add_scaled(typing_context: Any, total: Any, factor: Any, lanes: Any) -> Any:
    """`add_scaled(total, factor, lanes)` is `total + factor * lanes`, for a single float `factor`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS] * 3)
        multiply_add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32")
        return builder.call(multiply_add, [_spread(builder, arguments[1]), arguments[2], arguments[0]])

    return total(total, types.float32, lanes), generate


@intrinsic
def at_least(typing_context: Any, lanes: Any, floor: Any) -> Any:
    """`at_least(lanes, floor)` raises each lane to a single float `floor`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        spread = _spread(builder, arguments[1])
        return builder.select(builder.fcmp_ordered(">", arguments[0], spread), arguments[0], spread)

    return lanes(lanes, types.float32), generate
