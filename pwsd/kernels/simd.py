"""Vector instructions for kernels, which LLVM maps to whatever registers the processor has.

Numba vectorizes loops, but it keeps no sums in registers across them and widens small integers to 64 bits. These
operations are written in LLVM's terms, through `numba.extending`.

Kernels call each without its first argument, the typing context. Arrays are contiguous and indices flat and unchecked.
"""

import os
from collections.abc import Callable, Iterable
from typing import Any

import llvmlite.binding
import numpy as np
from llvmlite import ir
from numba import extending, types
from numpy.typing import NDArray

LANES, SHORT_LANES = 32, 64  # In a vector of float32, and in one of int16.
DOT_ROWS = 4
# With AVX2's 16 registers, only two vectors of sums and their operands fit.
_CHOSEN_FEATURES = os.environ.get("NUMBA_CPU_FEATURES")
_FEATURES = llvmlite.binding.get_host_cpu_features().flatten() if _CHOSEN_FEATURES is None else _CHOSEN_FEATURES
SUMS_IN_REGISTERS = 2 if "+avx2" in _FEATURES and "+avx512f" not in _FEATURES else 4
CACHE_LINE, CHUNK = 64, 16  # In bytes.
_HIGHEST_BYTE = 127

_INT32, _INT64, _BYTE_ADDRESS = ir.IntType(32), ir.IntType(64), ir.IntType(8).as_pointer()
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class _Vector(types.Type):
    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"Vector({dtype} x {lanes})")


@extending.register_model(_Vector)
class _VectorModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.lanes))


_FLOATS, _SHORTS = _Vector(types.float32, LANES), _Vector(types.int16, SHORT_LANES)
_SUMS, _SUM_BYTES = _Vector(types.int32, DOT_ROWS), _Vector(types.int8, DOT_ROWS)


def aligned[Scalar: np.generic](array: NDArray[Scalar]) -> NDArray[Scalar]:
    """Return a copy whose rows straddle no more cache lines than they must."""
    room = np.empty(array.nbytes + CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % CACHE_LINE :][: array.nbytes].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy


@_intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Start loading an element that will be needed soon."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, arguments, lanes=1), _BYTE_ADDRESS)
        for_reading, into_every_cache, as_data = map(_INT32, (0, 3, 1))
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, into_every_cache, as_data)

    return types.void(array, types.int64), generate


@_intrinsic
def copy_chunk(typing_context: Any, target: Any, target_index: Any, source: Any, source_index: Any) -> Any:
    """Copy CHUNK bytes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        chunk = _load(context, builder, source, arguments[2:], lanes=CHUNK)
        builder.store(chunk, _address(context, builder, target, arguments[:2], lanes=CHUNK), align=1)

    return types.void(target, types.int64, source, types.int64), generate


@_intrinsic
def load_eight_bytes(typing_context: Any, data: Any, index: Any) -> Any:
    """Return eight bytes as a number. The first is the lowest, on x86, ARM and POWER alike."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(_load(context, builder, data, arguments, lanes=8), _INT64)

    return types.uint64(data, types.int64), generate


@_intrinsic
def trailing_zeros(typing_context: Any, bits: Any) -> Any:
    """Count the zeros below the lowest bit that is set: 64 if there is none."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.uint64(types.uint64), generate


@_intrinsic
def load(typing_context: Any, array: Any, index: Any) -> Any:
    """Read LANES floats from an array of float32 or of signed integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = _load(context, builder, array, arguments, lanes=LANES)
        return values if array.dtype == types.float32 else builder.sitofp(values, context.get_value_type(_FLOATS))

    return _FLOATS(array, types.int64), generate


@_intrinsic
def load_shorts(typing_context: Any, array: Any, index: Any) -> Any:
    """Read SHORT_LANES numbers from an array of int8, and widen them to int16."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = _load(context, builder, array, arguments, lanes=SHORT_LANES)
        return builder.sext(values, context.get_value_type(_SHORTS))

    return _SHORTS(array, types.int64), generate


@_intrinsic
def store(typing_context: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write a vector to an array of the same type of number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, arguments[:2], lanes=vector.lanes), align=1)

    return types.void(array, types.int64, vector), generate


@_intrinsic
def add_shorts(typing_context: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.add(*arguments)

    return _SHORTS(_SHORTS, _SHORTS), generate


@_intrinsic
def add_scaled(typing_context: Any, total: Any, factor: Any, vector: Any) -> Any:
    """Return `total + factor * vector`, for two vectors of floats and a single `factor`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums, single, values = arguments
        return _call(builder, f"llvm.fmuladd.v{LANES}f32", sums.type, _spread(builder, single, LANES), values, sums)

    return _FLOATS(_FLOATS, types.float32, _FLOATS), generate


@_intrinsic
def at_least(typing_context: Any, vector: Any, floor: Any) -> Any:
    """Raise each lane to a single `floor`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, floors = arguments[0], _spread(builder, arguments[1], vector.lanes)
        compare = builder.fcmp_ordered if vector == _FLOATS else builder.icmp_signed
        return builder.select(compare(">", values, floors), values, floors)

    return vector(vector, vector.dtype), generate


@_intrinsic
def dot_products(typing_context: Any, shorts: Any, matrix: Any, biases: Any) -> Any:
    """Return the vector's product with each of the DOT_ROWS rows of an array of int16, plus the row's int32 bias."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        starts = (_INT64(row * SHORT_LANES) for row in range(DOT_ROWS))
        rows = [_load(context, builder, matrix, (arguments[1], start), lanes=SHORT_LANES) for start in starts]
        sums = [_halved(builder, _paired_products(builder, arguments[0], row)) for row in rows]
        # Adding up all rows together takes fewer steps than adding up each.
        while half := len(sums) // 2:
            sums = [_interleaved_sum(builder, sums[n], sums[n + half]) for n in range(half)]
        (totals,) = sums
        while totals.type.count > DOT_ROWS:
            totals = _halved(builder, totals)
        return builder.add(totals, _load(context, builder, biases, (arguments[2], _INT64(0)), lanes=DOT_ROWS))

    return _SUMS(_SHORTS, matrix, biases), generate


@_intrinsic
def narrowed(typing_context: Any, sums: Any, shift: Any) -> Any:
    """Shift the result of `dot_products` right, and clip it to int8 from -127 to 127."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.ashr(arguments[0], _spread(builder, arguments[1], DOT_ROWS))
        for side, limit in (">", -_HIGHEST_BYTE), ("<", _HIGHEST_BYTE):
            limits = values.type([limit] * DOT_ROWS)
            values = builder.select(builder.icmp_signed(side, values, limits), values, limits)
        return builder.trunc(values, context.get_value_type(_SUM_BYTES))

    return _SUM_BYTES(_SUMS, types.int32), generate


@_intrinsic
def greatest_lane(typing_context: Any, shorts: Any) -> Any:
    """Return which of the first LANES lanes is greatest, the last of equals. Each must be from -1024 to 1023."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = _lanes(builder, arguments[0], arguments[0], range(LANES))
        # With its number in the low bits, the greatest value names its own lane.
        numbered = builder.add(builder.mul(values, values.type([LANES] * LANES)), values.type(list(range(LANES))))
        best = _call(builder, f"llvm.vector.reduce.smax.v{LANES}i16", values.type.element, numbered)
        return builder.and_(best, best.type(LANES - 1))

    return types.uint16(_SHORTS), generate


def _address(context: Any, builder: Any, array_type: Any, array_and_index: Any, lanes: int) -> Any:
    array, index = array_and_index
    data = context.make_array(array_type)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(array_type.dtype), lanes)
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _load(context: Any, builder: Any, array_type: Any, array_and_index: Any, lanes: int) -> Any:
    return builder.load(_address(context, builder, array_type, array_and_index, lanes), align=1)


def _call(builder: Any, name: str, result_type: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result_type, [argument.type for argument in arguments])
    return builder.call(builder.module.globals.get(name) or ir.Function(builder.module, kind, name), arguments)


def _lanes(builder: Any, first: Any, second: Any, chosen: Iterable[int]) -> Any:
    """Pick lanes from two vectors, numbered on from the first into the second."""
    numbers = list(chosen)
    return builder.shuffle_vector(first, second, ir.VectorType(_INT32, len(numbers))(numbers))


def _spread(builder: Any, single: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(single.type, lanes)(ir.Undefined), single, _INT32(0))
    return _lanes(builder, first, first, [0] * lanes)


def _paired_products(builder: Any, first: Any, second: Any) -> Any:
    """Multiply two vectors of int16 and add neighbouring products, which processors do in one step."""
    wide = ir.VectorType(_INT32, SHORT_LANES // 2)

    def products(lanes: range) -> Any:
        return builder.mul(*(builder.sext(_lanes(builder, side, side, lanes), wide) for side in (first, second)))

    return builder.add(products(range(0, SHORT_LANES, 2)), products(range(1, SHORT_LANES, 2)))


def _halved(builder: Any, values: Any) -> Any:
    half = values.type.count // 2
    return builder.add(*(_lanes(builder, values, values, range(first, first + half)) for first in (0, half)))


def _interleaved_sum(builder: Any, first: Any, second: Any) -> Any:
    """Halve two vectors into one, whose lanes come from each in turn."""
    count = first.type.count
    return _halved(builder, _lanes(builder, first, second, (n // 2 + n % 2 * count for n in range(2 * count))))
