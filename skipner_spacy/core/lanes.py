"""SIMD operations on sixteen numbers at a time, for kernels.

A block of weights is a few dozen numbers. On so short a run, an auto-vectorised loop is mostly
overhead, so the kernels use explicit vectors. LLVM compiles them for the CPU at hand.

Lanes are float32 or float64, like the array that they come from. An array must be C-contiguous, and
is indexed as if it were flat. `get` and `put` do that for one number, in the innermost loops.
"""

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike, NDArray

from skipner_spacy.core.jit import inner_kernel

N_LANES = 16
_CACHE_LINE = 64

# Callers leave out the first argument, which the type checker cannot follow.
_operation: Any = intrinsic
_INT, _LONG = ir.IntType(32), ir.IntType(64)
_INTS, _LONGS = ir.VectorType(_INT, N_LANES), ir.VectorType(_LONG, N_LANES)


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        super().__init__(f"lanes({dtype})")
        self.dtype = dtype
        self.vector = ir.VectorType(
            ir.FloatType() if dtype == types.float32 else ir.DoubleType(), N_LANES
        )
        self.suffix = f"v{N_LANES}f{dtype.bitwidth}"


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, kind.vector)


_SINGLES, _DOUBLES = _Lanes(types.float32), _Lanes(types.float64)
_LANES_OF = {types.float32: _SINGLES, types.float64: _DOUBLES}


def round_up(n_numbers: int, step: int = N_LANES) -> int:
    """Return the least multiple of `step` that holds so many numbers: by default, whole vectors."""
    return -(-n_numbers // step) * step


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return an empty array that starts on a cache line. A vector that spans two is slower."""
    n_bytes = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.empty(n_bytes + _CACHE_LINE, dtype=np.uint8)
    return np.ndarray(shape, dtype, room, -room.ctypes.data % _CACHE_LINE)


def _repeat(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, N_LANES)(None)
    return builder.shuffle_vector(builder.insert_element(empty, value, _INT(0)), empty, _INTS(None))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _address(context: Any, builder: Any, kind: Any, arguments: Any, pointer: Any) -> Any:
    """Return the address of `array[start]`, which are the first two arguments."""
    array, start = arguments[:2]
    if kind.layout != "C":
        raise TypeError(f"Lanes need a C-contiguous array, not {kind}")
    data = context.data_model_manager[kind].get(builder, array, "data")
    return builder.bitcast(builder.gep(data, [start]), pointer)


def _masks(builder: Any, count: Any) -> Iterator[Any]:
    """Yield the mask of the first `count` lanes, in each of two branches.

    Whole vectors get a branch with a constant mask, since some CPUs apply a mask lane by lane.
    """
    with builder.if_else(builder.icmp_signed(">=", count, _LONG(N_LANES))) as branches:
        for branch, limit in zip(branches, (_LONG(N_LANES), count), strict=True):
            with branch:
                limits = _repeat(builder, builder.trunc(limit, _INT))
                yield builder.icmp_signed("<", _INTS(list(range(N_LANES))), limits)


def _loader(fill: float) -> Any:
    def operation(_: Any, array: Any, start: Any, count: Any) -> Any:
        kind = _LANES_OF[array.dtype]

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            address = _address(context, builder, array, arguments, kind.vector.as_pointer())
            result = cgutils.alloca_once(builder, kind.vector)
            for mask in _masks(builder, arguments[2]):
                name, rest = f"llvm.masked.load.{kind.suffix}.p0", kind.vector(fill)
                lanes = _call(builder, name, kind.vector, address, _INT(4), mask, rest)
                builder.store(lanes, result)
            return builder.load(result)

        return kind(array, types.int64, types.int64), emit

    return _operation(operation)


# `load(array, start, count)` is `array[start : start + count]`, cut short or filled up with zeros.
load = _loader(0.0)
# The same, filled up with the score of a forbidden tag.
load_scores = _loader(-math.inf)


@_operation
def load_all(_: Any, array: Any, start: Any) -> Any:
    """Return a whole vector, from `array[start]` on."""
    kind = _LANES_OF[array.dtype]

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, array, arguments, kind.vector.as_pointer())
        return builder.load(address, align=4)

    return kind(array, types.int64), emit


@_operation
def load_one(_: Any, array: Any, index: Any) -> Any:
    """Return lanes that all hold `array[index]`."""
    kind = _LANES_OF[array.dtype]

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, array, arguments, kind.vector.element.as_pointer())
        return _repeat(builder, builder.load(address))

    return kind(array, types.int64), emit


@_operation
def store(_: Any, array: Any, start: Any, count: Any, lanes: Any) -> Any:
    """Write at most `count` of the lanes, from `array[start]` on."""
    kind = _LANES_OF[array.dtype]

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, array, arguments, kind.vector.as_pointer())
        for mask in _masks(builder, arguments[2]):
            name = f"llvm.masked.store.{kind.suffix}.p0"
            _call(builder, name, ir.VoidType(), arguments[3], address, _INT(4), mask)

    return types.void(array, types.int64, types.int64, kind), emit


@_operation
def store_all(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    """Write all the lanes, from `array[start]` on."""
    kind = _LANES_OF[array.dtype]

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, array, arguments, kind.vector.as_pointer())
        builder.store(arguments[2], address, align=4)

    return types.void(array, types.int64, kind), emit


@_operation
def get(_: Any, array: Any, index: Any) -> Any:
    """Return `array.flat[index]`, without the steps that a negative index needs."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = context.get_data_type(array.dtype).as_pointer()
        return builder.load(_address(context, builder, array, arguments, pointer))

    return array.dtype(array, types.int64), emit


@_operation
def put(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Set `array.flat[index]`, likewise."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = context.get_data_type(array.dtype).as_pointer()
        builder.store(arguments[2], _address(context, builder, array, arguments, pointer))

    return types.void(array, types.int64, array.dtype), emit


@_operation
def prefetch(_: Any, array: Any, start: Any) -> Any:
    """Start to bring `array[start]` into the CPU's cache. It may lie outside the array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, array, arguments, cgutils.voidptr_t)
        # For reading, to be kept close, as data.
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))

    return types.void(array, types.int64), emit


@inner_kernel
def prefetch_run(array: Any, start: int, count: int) -> None:
    """Prefetch so many float32 numbers, which may begin anywhere in a cache line."""
    for at in range(start, start + count + N_LANES - 1, N_LANES):
        prefetch(array, at)


def _repeat_first(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _repeat(builder, *arguments)


@_operation
def repeat(_: Any, value: Any) -> Any:
    """Return float32 lanes that all hold one value."""
    return _SINGLES(types.float32), _repeat_first


@_operation
def repeat_double(_: Any, value: Any) -> Any:
    """Return float64 lanes that all hold one value."""
    return _DOUBLES(types.float64), _repeat_first


@_operation
def narrow(_: Any, lanes: Any) -> Any:
    """Return float64 lanes as float32."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fptrunc(*arguments, _SINGLES.vector)

    return _SINGLES(_DOUBLES), emit


def _lane_by_lane(name: str, lanes: Any, n_arguments: int) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, f"llvm.{name}.{lanes.suffix}", lanes.vector, *arguments)

    return lanes(*[lanes] * n_arguments), emit


@_operation
def sqrt(_: Any, lanes: Any) -> Any:
    """Return the square root of each lane."""
    return _lane_by_lane("sqrt", lanes, 1)


@_operation
def multiply_add(_: Any, left: Any, right: Any, term: Any) -> Any:
    """Return `left * right + term`, in one step where the CPU can."""
    return _lane_by_lane("fmuladd", term, 3)


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_operation
def maximum(_: Any, left: Any, right: Any) -> Any:
    """Return the larger of each pair of lanes."""
    return left(left, left), lambda _, builder, __, arguments: _larger(builder, *arguments)


def _reduce(lanes: Any, combine: Callable[[Any, Any, Any], Any]) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (values,) = arguments
        for step in (8, 4, 2, 1):
            partners = _INTS([lane ^ step for lane in range(N_LANES)])
            values = combine(builder, values, builder.shuffle_vector(values, values, partners))
        return builder.extract_element(values, _INT(0))

    return lanes.dtype(lanes), emit


@_operation
def total(_: Any, lanes: Any) -> Any:
    """Return the sum of the lanes, added in halves."""
    return _reduce(lanes, ir.IRBuilder.fadd)


@_operation
def highest(_: Any, lanes: Any) -> Any:
    """Return the largest of the lanes."""
    return _reduce(lanes, _larger)


@_operation
def exp(_: Any, lanes: Any) -> Any:
    """Return the exponentials of float32 lanes up to 709, with its precision but as float64.

    `exp(x) = 2**n * exp(x - n * log(2))`. The first factor is put together from its bits, which
    are all 0 for the least `n`, and the second is a Taylor series.
    """
    singles, doubles, bias = _SINGLES.vector, _DOUBLES.vector, 1023

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def add_product(*terms: Any) -> Any:
            return _call(builder, f"llvm.fmuladd.{_SINGLES.suffix}", singles, *terms)

        rest = _larger(builder, arguments[0], singles(-bias * math.log(2)))
        ratio = builder.fmul(rest, singles(1 / math.log(2)))
        n = _call(builder, f"llvm.rint.{_SINGLES.suffix}", singles, ratio)
        # The first part of log(2) has so few bits that its multiples are exact.
        for part in (355 / 512, math.log(2) - 355 / 512):
            rest = add_product(n, singles(-part), rest)
        series = singles(1 / math.factorial(7))
        for power in range(6, -1, -1):
            series = add_product(series, rest, singles(1 / math.factorial(power)))
        exponent = builder.zext(builder.add(builder.fptosi(n, _INTS), _INTS(bias)), _LONGS)
        scale = builder.bitcast(builder.shl(exponent, _LONGS(52)), doubles)
        return builder.fmul(builder.fpext(series, doubles), scale)

    return _DOUBLES(_SINGLES), emit


def _define(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: a if a == b and isinstance(a, _Lanes) else None)
    lower_builtin(symbol, _Lanes, _Lanes)(
        lambda _, builder, __, arguments: getattr(builder, instruction)(*arguments)
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
