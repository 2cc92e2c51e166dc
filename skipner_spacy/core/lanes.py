"""SIMD operations on sixteen float32 at a time, for kernels.

A block of weights is a few dozen numbers. On so short a run, an auto-vectorised loop is mostly
overhead, so the kernels use explicit vectors. LLVM compiles them for the CPU at hand.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

N_LANES = 16

# Callers leave out the first argument, which the type checker cannot follow.
_operation: Any = intrinsic
_INT = ir.IntType(32)
_VECTOR, _INTS = ir.VectorType(ir.FloatType(), N_LANES), ir.VectorType(_INT, N_LANES)
_ALIGNMENT = _INT(4)


class _Lanes(types.Type):
    pass


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = _Lanes("lanes")
_ARRAY = types.Array(types.float32, 1, "C", readonly=True)


def _repeat(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, N_LANES)(None)
    return builder.shuffle_vector(builder.insert_element(empty, value, _INT(0)), empty, _INTS(None))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _access(
    context: Any, builder: Any, array: Any, start: Any, count: Any
) -> Iterator[tuple[Any, Any, Any]]:
    """Yield the address, its alignment and the mask of lanes, in each of two branches.

    Whole vectors get a branch with a constant mask, since some CPUs apply a mask lane by lane.
    """
    data = context.make_array(_ARRAY)(context, builder, array).data
    address = builder.bitcast(builder.gep(data, [start]), _VECTOR.as_pointer())
    with builder.if_else(builder.icmp_signed(">=", count, _INT(N_LANES))) as branches:
        for branch, limit in zip(branches, (_INT(N_LANES), count), strict=True):
            with branch:
                lanes = _INTS(list(range(N_LANES)))
                yield address, _ALIGNMENT, builder.icmp_signed("<", lanes, _repeat(builder, limit))


@_operation
def load(_: Any, array: Any, start: Any, count: Any) -> Any:
    """Return `array[start : start + count]`, cut short or filled up with zeros."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = cgutils.alloca_once(builder, _VECTOR)
        for place in _access(context, builder, *arguments):
            lanes = _call(builder, "llvm.masked.load.v16f32.p0", _VECTOR, *place, _VECTOR(None))
            builder.store(lanes, result)
        return builder.load(result)

    return _LANES(_ARRAY, types.int64, types.int32), emit


@_operation
def store(_: Any, array: Any, start: Any, count: Any, lanes: Any) -> Any:
    """Write at most `count` of the lanes, from `array[start]` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        for place in _access(context, builder, *arguments[:3]):
            _call(builder, "llvm.masked.store.v16f32.p0", ir.VoidType(), arguments[3], *place)

    return types.void(_ARRAY, types.int64, types.int32, _LANES), emit


@_operation
def prefetch(_: Any, array: Any, start: Any) -> Any:
    """Start to bring `array.flat[start]` into the CPU's cache. It may lie outside the array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        # For reading, to be kept close, as data.
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))

    return types.void(array, types.int64), emit


@_operation
def repeat(_: Any, value: Any) -> Any:
    """Return lanes that all hold one value."""
    return _LANES(types.float32), lambda _, builder, __, arguments: _repeat(builder, *arguments)


@_operation
def sqrt(_: Any, lanes: Any) -> Any:
    """Return the square root of each lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "llvm.sqrt.v16f32", _VECTOR, *arguments)

    return _LANES(_LANES), emit


@_operation
def total(_: Any, lanes: Any) -> Any:
    """Return the sum of the lanes, added in halves."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (sums,) = arguments
        for step in (8, 4, 2, 1):
            partners = _INTS([lane ^ step for lane in range(N_LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, partners))
        return builder.extract_element(sums, _INT(0))

    return types.float32(_LANES), emit


def _define(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(symbol, _LANES, _LANES)(
        lambda _, builder, __, arguments: getattr(builder, instruction)(*arguments)
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
