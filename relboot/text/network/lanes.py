"""Sixteen floats as one value inside a kernel.

LLVM fits them to any processor: one register of AVX-512, two of AVX2 or four of NEON. Each lane is computed alone, and
a sum across lanes has one fixed order, so the width of the registers changes no result.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Shorts = NDArray[np.int16]
Indices = NDArray[np.intp]
Number = TypeVar("Number", np.float32, np.int16)

LANES = 16
VECTOR = ir.VectorType(ir.FloatType(), LANES)
_ORDER = ir.VectorType(ir.IntType(32), LANES)
_CACHE_LINE = 64  # bytes
_ROUNDER = 1.5 * 2**23  # Added to a float, it leaves the nearest integer in the lowest bits.


class Lanes(Protocol):
    def __add__(self, other: "Lanes") -> "Lanes": ...
    def __sub__(self, other: "Lanes") -> "Lanes": ...
    def __mul__(self, other: "Lanes") -> "Lanes": ...


def padded(array: NDArray[Number], *axes: int, to: int = LANES) -> NDArray[Number]:
    """Contiguous, and with zeros until these axes fill whole vectors."""
    chosen = {axis % array.ndim for axis in axes}
    spare = [(0, -size % to * (axis in chosen)) for axis, size in enumerate(array.shape)]
    return np.ascontiguousarray(np.pad(array, spare) if any(map(any, spare)) else array)


def aligned(*shape: int) -> Floats:
    """Zeros, which cost no memory until they are touched."""
    return _aligned_zeros(shape, np.dtype(np.float32))


def aligned_copy(array: NDArray[Number]) -> NDArray[Number]:
    copy = _aligned_zeros(array.shape, array.dtype)
    copy[:] = array
    return copy


def _aligned_zeros(shape: tuple[int, ...], kind: np.dtype[Number]) -> NDArray[Number]:
    """No vector of them straddles two cache lines."""
    memory = np.zeros(math.prod(shape) + _CACHE_LINE, kind)
    first = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[first : first - _CACHE_LINE].reshape(shape)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda left, right: _LANES if left == right == _LANES else None)
    lower_builtin(operation, _LANES, _LANES)(lambda _, builder, __, values: getattr(builder, instruction)(*values))


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")


def emit_spread(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, LANES)(ir.Undefined)
    return builder.shuffle_vector(builder.insert_element(empty, value, _ORDER.element(0)), empty, _ORDER(None))


def _emit_larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _emit_fold(builder: Any, lanes: Any, combine: Callable[[Any, Any], Any]) -> Any:
    """Every lane gets the result."""
    for distance in (8, 4, 2, 1):
        lanes = combine(lanes, builder.shuffle_vector(lanes, lanes, _ORDER([at ^ distance for at in range(LANES)])))
    return lanes


def _emit_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, values[0]).data, [values[1]])


def _emit_vector_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(_emit_address(context, builder, signature, values), VECTOR.as_pointer())


def _load(_: Any, array: Any, at: Any) -> Any:
    return _LANES(array, types.intp), lambda *call: call[1].load(_emit_vector_address(*call), align=4)


def _load_one(_: Any, array: Any, at: Any) -> Any:
    return _LANES(array, types.intp), lambda *call: emit_spread(call[1], call[1].load(_emit_address(*call)))


def _store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _emit_vector_address(context, builder, signature, values), align=4)

    return types.void(array, types.intp, _LANES), emit


def _store_rounded(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        bits = builder.bitcast(builder.fadd(values[2], VECTOR([_ROUNDER] * LANES)), _ORDER)
        shorts = builder.trunc(bits, ir.VectorType(ir.IntType(16), LANES))
        address = _emit_address(context, builder, signature, values)
        builder.store(shorts, builder.bitcast(address, shorts.type.as_pointer()), align=2)

    return types.void(array, types.intp, _LANES), emit


def _spread(_: Any, value: Any) -> Any:
    return _LANES(types.float32), lambda _, builder, __, values: emit_spread(builder, *values)


def _larger(_: Any, left: Any, right: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda _, builder, __, values: _emit_larger(builder, *values)


def _total(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(_emit_fold(builder, values[0], builder.fadd), _ORDER.element(0))

    return types.float32(_LANES), emit


def _largest(_: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _emit_fold(builder, values[0], lambda left, right: _emit_larger(builder, left, right))

    return _LANES(_LANES), emit


def _first_equal(_: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("==", *values), ir.IntType(LANES))
        return builder.zext(builder.cttz(bits, cgutils.false_bit), cgutils.intp_t)

    return types.intp(_LANES, _LANES), emit


# An offset counts items from the start of a contiguous array, whatever its shape. It is not checked.
load = cast(Callable[[Floats, int], Lanes], intrinsic(_load))
load_one = cast(Callable[[Floats, int], Lanes], intrinsic(_load_one))  # into every lane
store = cast(Callable[[Floats, int, Lanes], None], intrinsic(_store))
store_rounded = cast(Callable[[Shorts, int, Lanes], None], intrinsic(_store_rounded))
spread = cast(Callable[[float], Lanes], intrinsic(_spread))
larger = cast(Callable[[Lanes, Lanes], Lanes], intrinsic(_larger))
total = cast(Callable[[Lanes], float], intrinsic(_total))
largest = cast(Callable[[Lanes], Lanes], intrinsic(_largest))  # in every lane
first_equal = cast(Callable[[Lanes, Lanes], int], intrinsic(_first_equal))  # LANES if there is none
