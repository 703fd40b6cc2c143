"""Rows of `WIDTH` floats that a kernel keeps in vector registers.

numba vectorises a loop, but never holds its sums in registers across an outer one, as a matrix
product must. These few operations let a kernel do so, on any processor that LLVM knows.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from pha_core.runtime.arrays import Floats
from pha_core.runtime.compute import kernel

Lanes = Any  # only kernels can hold them
_FEATURES = getattr(config, "CPU_FEATURES", None) or get_host_cpu_features()
WIDTH = 32 if "+avx512f" in _FEATURES else 16  # two registers on x86
_FLOATS, _INTS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)
_HALVES = ir.VectorType(ir.IntType(16), 2 * WIDTH)
_ROUNDER = 1.5 * 2**23  # adding it leaves a float's nearest integer in its lowest bits
_POWER_SERIES = (1.3276472e-3, 9.6755410e-3, 5.5507133e-2, 2.4022120e-1, 6.9314697e-1, 1.0000001)


class _Lanes(types.Type):
    pass


_operation: Callable[[Any], Any] = intrinsic  # callers leave out the first parameter
_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


@kernel
def zero_rows(count: int) -> Floats:
    """Rows of lanes that start on a cache line, so that no load straddles two."""
    room = np.zeros(count * WIDTH + 16, np.float32)
    return room[-np.int64(room.ctypes.data) % 64 // 4 :][: count * WIDTH].reshape(count, WIDTH)


def _row_pointer(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return cgutils.gep(builder, builder.bitcast(data, _FLOATS.as_pointer()), row)


@_operation
def load(_: Any, array: Any, row: Any) -> Any:
    """From a contiguous float32 array, read as rows of `WIDTH`. Nothing is checked."""

    def emit(context: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.load(_row_pointer(context, builder, array, *values), typ=_FLOATS, align=4)

    return _lanes(array, types.intp), emit


@_operation
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, __: Any, values: Any) -> None:
        builder.store(values[2], _row_pointer(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, _lanes), emit


@_operation
def store_whole(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    """Like `store`, into an array of int32."""

    def emit(context: Any, builder: Any, __: Any, values: Any) -> None:
        whole = builder.bitcast(builder.fptosi(values[2], _INTS), _FLOATS)
        builder.store(whole, _row_pointer(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, _lanes), emit


@_operation
def fill(_: Any, value: Any) -> Any:
    """The same value in every lane."""

    def emit(context: Any, builder: Any, __: Any, values: Any) -> Any:
        return _spread(builder, values[0])

    return _lanes(types.float32), emit


@_operation
def exp2(_: Any, lanes: Any) -> Any:
    """Two to the power of each lane, from -120 to 120, to six digits."""

    def emit(context: Any, builder: Any, __: Any, values: Any) -> Any:
        rounded = builder.fadd(values[0], _FLOATS(_ROUNDER))
        rest = builder.fsub(values[0], builder.fsub(rounded, _FLOATS(_ROUNDER)))
        power = _FLOATS(_POWER_SERIES[0])
        for term in _POWER_SERIES[1:]:
            power = _add(builder, _multiply(builder, power, rest), _FLOATS(term))
        exponent = builder.shl(builder.bitcast(rounded, _INTS), _INTS(23))
        return builder.bitcast(builder.add(builder.bitcast(power, _INTS), exponent), _FLOATS)

    return _lanes(_lanes), emit


@_operation
def add_product(_: Any, total: Any, word: Any, lanes: Any) -> Any:
    """`total + word * lanes`, for a float32. An int32 stands for two int16, as each lane then does:
    both products are added to a `total` of int32, for the price of one."""

    def emit(context: Any, builder: Any, __: Any, values: Any) -> Any:
        so_far, left, right = values[0], _spread(builder, values[1]), values[2]
        if word == types.float32:
            return _add(builder, so_far, _multiply(builder, left, right))
        # Written as LLVM's pattern for one instruction.
        wide = ir.VectorType(_INTS.element, 2 * WIDTH)
        both = builder.mul(
            *(builder.sext(builder.bitcast(x, _HALVES), wide) for x in (left, right))
        )
        even, odd = (
            builder.shuffle_vector(both, both, _INTS(list(range(k, 2 * WIDTH, 2)))) for k in (0, 1)
        )
        whole = builder.add(builder.bitcast(so_far, _INTS), builder.add(even, odd))
        return builder.bitcast(whole, _FLOATS)

    return _lanes(_lanes, word, _lanes), emit


@_operation
def as_floats(_: Any, total: Any, words: Any) -> Any:
    """A `total` that `add_product` has made from this array."""

    def emit(context: Any, builder: Any, __: Any, values: Any) -> Any:
        if words.dtype == types.float32:
            return values[0]
        return builder.sitofp(builder.bitcast(values[0], _INTS), _FLOATS)

    return _lanes(_lanes, words), emit


@_operation
def pair_up(_: Any, first: Any, second: Any) -> Any:
    """Both rounded to int16, side by side in each lane."""

    def emit(context: Any, builder: Any, __: Any, values: Any) -> Any:
        low, high = (builder.bitcast(_add(builder, x, _FLOATS(_ROUNDER)), _INTS) for x in values)
        pairs = builder.or_(builder.and_(low, _INTS(0xFFFF)), builder.shl(high, _INTS(16)))
        return builder.bitcast(pairs, _FLOATS)

    return _lanes(_lanes, _lanes), emit


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, _INTS.element(0))
    return builder.shuffle_vector(first, first, _INTS(None))


def _add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b, flags=["contract"])


def _multiply(builder: Any, a: Any, b: Any) -> Any:
    return builder.fmul(a, b, flags=["contract"])


def _define(function: Callable[..., Any], emit: Callable[[Any, Any, Any], Any]) -> None:
    type_callable(function)(lambda _: lambda a, b: _lanes if a == b == _lanes else None)
    lower_builtin(function, _Lanes, _Lanes)(lambda _, builder, __, values: emit(builder, *values))


_define(operator.add, _add)
_define(operator.sub, lambda builder, a, b: builder.fsub(a, b))
_define(operator.mul, _multiply)
_define(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))
_define(max, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
