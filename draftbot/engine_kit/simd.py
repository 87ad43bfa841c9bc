"""Inner loops written as whole-vector instructions.

Numba copies a record byte by byte, and keeps a short loop of known length scalar. Each function
here is plain NumPy for Python, and has its own LLVM code for compiled callers.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ParamSpec, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.extending import lower_builtin, type_callable

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_BYTES = ir.IntType(8).as_pointer()
_INDEX = ir.IntType(64)
_NOT_VOLATILE = ir.IntType(1)(0)
_FLOAT_SIZE = 4
_LANES = 16
"""LLVM breaks a vector whose length is no power of two into single numbers between loop rounds."""


def compiled_as(
    result: Any, lower: Callable[..., Any], number: Any = None
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """For a function of records and, if its Numba type is given, a `number` after them."""

    def register(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        def typer(*types: Any) -> Any:
            return result(*types[:-1], number or types[-1])

        typer.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        type_callable(function)(lambda context: typer)
        lower_builtin(function, numba.types.VarArg(numba.types.Any))(lower)
        return function

    return register


def spread(builder: Any, number: Any, lanes: int) -> Any:
    """A vector with this float in every lane."""
    first = builder.insert_element(
        ir.VectorType(ir.FloatType(), lanes)(None), number, ir.IntType(32)(0)
    )
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))


def _lower_copy(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    target, source, size = (*arguments, _INDEX(signature.args[0].size))[:3]
    memcpy = builder.module.declare_intrinsic("llvm.memcpy", [_BYTES, _BYTES, _INDEX])
    target, source = builder.bitcast(target, _BYTES), builder.bitcast(source, _BYTES)
    builder.call(memcpy, [target, source, size, _NOT_VOLATILE])
    return context.get_dummy_value()


def _lower_clear(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    memset = builder.module.declare_intrinsic("llvm.memset", [_BYTES, _INDEX])
    target, size = builder.bitcast(arguments[0], _BYTES), _INDEX(signature.args[0].size)
    builder.call(memset, [target, ir.IntType(8)(0), size, _NOT_VOLATILE])
    return context.get_dummy_value()


def _variable(builder: Any, value: Any) -> Any:
    with builder.goto_entry_block():
        pointer = builder.alloca(value.type)
    builder.store(value, pointer)
    return pointer


@contextmanager
def _each_nonzero(builder: Any, floats: Any, start: int, count: int) -> Iterator[Any]:
    """What is built inside runs once for the place of each, among `count` floats from `start`."""
    vector, bits = ir.VectorType(ir.FloatType(), count), ir.IntType(count)
    pointer = builder.bitcast(builder.gep(floats, [_INDEX(start)]), vector.as_pointer())
    counts = builder.fcmp_unordered("!=", builder.load(pointer, align=_FLOAT_SIZE), vector(None))
    left = _variable(builder, builder.zext(builder.bitcast(counts, bits), _INDEX))
    test, body, after = (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    mask = builder.load(left)
    builder.cbranch(builder.icmp_unsigned("!=", mask, _INDEX(0)), body, after)
    builder.position_at_end(body)
    yield builder.add(builder.cttz(mask, ir.IntType(1)(1)), _INDEX(start))
    builder.store(builder.and_(mask, builder.sub(mask, _INDEX(1))), left)
    builder.branch(test)
    builder.position_at_end(after)


def _lower_add_layer(context: Any, builder: Any, signature: Any, records: Any) -> Any:
    width, weight_count, input_count = (record.size // _FLOAT_SIZE for record in signature.args)
    if weight_count != (1 + input_count) * width or width % _LANES:
        raise TypeError("the layer's size does not fit its inputs and outputs")
    vector, starts = ir.VectorType(ir.FloatType(), _LANES), range(0, width, _LANES)
    outputs, weights, inputs = (
        builder.bitcast(one, ir.FloatType().as_pointer()) for one in records
    )

    def pointers(floats: Any, row: Any) -> list[Any]:
        first = builder.gep(floats, [builder.mul(row, _INDEX(width))])
        return [
            builder.bitcast(builder.gep(first, [_INDEX(at)]), vector.as_pointer()) for at in starts
        ]

    def load(floats: Any, row: Any) -> list[Any]:
        return [builder.load(pointer, align=_FLOAT_SIZE) for pointer in pointers(floats, row)]

    # Most inputs are 0, and loading their weights would take most of the time.
    totals = [_variable(builder, bias) for bias in load(weights, _INDEX(0))]
    for start in range(0, input_count, _INDEX.width):
        count = min(input_count - start, _INDEX.width)
        with _each_nonzero(builder, inputs, start, count) as at:
            times = spread(builder, builder.load(builder.gep(inputs, [at])), _LANES)
            for total, part in zip(totals, load(weights, builder.add(at, _INDEX(1))), strict=True):
                # Not fused, so that every processor gets the same result.
                builder.store(builder.fadd(builder.load(total), builder.fmul(part, times)), total)
    sums = list(map(builder.load, totals))
    for pointer, total in zip(pointers(outputs, _INDEX(0)), sums, strict=True):
        active = builder.select(builder.fcmp_ordered(">", total, vector(None)), total, vector(None))
        held = builder.load(pointer, align=_FLOAT_SIZE)
        builder.store(builder.fadd(held, active), pointer, align=_FLOAT_SIZE)
    return context.get_dummy_value()


@compiled_as(numba.void, _lower_copy)
def copy_into(target: Any, source: Any) -> None:
    """Between two records of one type."""
    for name in target.dtype.names:
        target[name] = source[name]


@compiled_as(numba.void, _lower_copy, numba.int64)
def copy_start(target: Any, source: Any, size: int) -> None:
    """At least the first `size` bytes of a record."""
    copy_into(target, source)


@compiled_as(numba.void, _lower_clear)
def clear(record: Any) -> None:
    copy_into(record, np.zeros(1, record.dtype)[0])


@compiled_as(numba.void, _lower_add_layer)
def add_layer(outputs: Any, layer: Any, inputs: Any) -> None:
    """Adds a dense layer with ReLU to `outputs.units`. All three are records of nothing but floats.

    `layer` holds a row of biases, and then a row of weights for each input.
    """
    weights, numbers = (np.frombuffer(record.tobytes(), np.float32) for record in (layer, inputs))
    rows = weights.reshape(1 + len(numbers), -1)
    outputs.units[:] += np.maximum(rows[0] + numbers @ rows[1:], 0)
