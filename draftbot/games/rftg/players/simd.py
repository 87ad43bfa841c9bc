"""The planner's innermost loops, written as whole-vector instructions.

Numba copies a record byte by byte, and keeps a short loop of known length scalar. Each function
here is plain NumPy for Python, and has its own LLVM code for compiled callers.
"""

from collections.abc import Callable
from typing import Annotated, Any, ParamSpec, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.extending import lower_builtin, type_callable

from draftbot.engine_kit.records import Record, Single

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

LANES = 56
"""The hidden units, rounded up to whole registers."""
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
# Lambert's continued fraction for tanh, highest power of x² first. It is within 1e-4 up to the edge.
_ABOVE, _BELOW, _EDGE = (1, 378, 17325, 135135), (28, 3150, 62370, 135135), 4.97


class Row(Record):
    """A number for each hidden unit."""

    units: Annotated[list[Single], LANES]


def _compiled_as(
    result: Any, lower: Callable[..., Any]
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """For a function of two records, and perhaps a number after them."""

    def register(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        def of_records(first: Any, second: Any) -> Any:
            return result(first, second)

        def with_number(first: Any, second: Any, number: Any) -> Any:
            return result(first, second, numba.float32)

        typer = of_records if function.__code__.co_argcount == 2 else with_number
        type_callable(function)(lambda context: typer)
        lower_builtin(function, numba.types.VarArg(numba.types.Any))(lower)
        return function

    return register


def _load(builder: Any, row: Any) -> Any:
    return builder.load(builder.bitcast(row, _VECTOR.as_pointer()), align=4)


def _store(context: Any, builder: Any, vector: Any, row: Any) -> Any:
    builder.store(vector, builder.bitcast(row, _VECTOR.as_pointer()), align=4)
    return context.get_dummy_value()


def _all(number: float) -> Any:
    return ir.Constant(_VECTOR, [float(number)] * LANES)


def _lower_copy(context: Any, builder: Any, signature: Any, records: Any) -> Any:
    size = context.get_constant(numba.intp, signature.args[0].size)
    target, source = (builder.bitcast(record, ir.IntType(8).as_pointer()) for record in records)
    memcpy = builder.module.declare_intrinsic("llvm.memcpy", [target.type, source.type, size.type])
    builder.call(memcpy, [target, source, size, ir.IntType(1)(0)])
    return context.get_dummy_value()


def _lower_add(context: Any, builder: Any, _: Any, rows: Any) -> Any:
    return _store(context, builder, builder.fadd(*(_load(builder, row) for row in rows)), rows[0])


def _lower_add_times(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
    target, source, times = arguments
    first = builder.insert_element(_all(0), times, ir.IntType(32)(0))
    spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)([0] * LANES))
    more = builder.fmul(_load(builder, source), spread)
    return _store(context, builder, builder.fadd(_load(builder, target), more), target)


def _lower_tanh(context: Any, builder: Any, _: Any, rows: Any) -> Any:
    x = _load(builder, rows[1])
    for test, edge in (("<", _EDGE), (">", -_EDGE)):
        x = builder.select(builder.fcmp_ordered(test, x, _all(edge)), x, _all(edge))
    square = builder.fmul(x, x)

    def polynomial(coefficients: tuple[int, ...]) -> Any:
        total = _all(coefficients[0])
        for coefficient in coefficients[1:]:
            total = builder.fadd(builder.fmul(total, square), _all(coefficient))
        return total

    ratio = builder.fdiv(builder.fmul(x, polynomial(_ABOVE)), polynomial(_BELOW))
    return _store(context, builder, ratio, rows[0])


def _lower_dot(context: Any, builder: Any, _: Any, rows: Any) -> Any:
    products = builder.fmul(*(_load(builder, row) for row in rows))
    # Summed in a fixed order, so that every processor gets the same result.
    for width in (8, 4, 2, 1):
        indices = ir.VectorType(ir.IntType(32), width)
        first, *others = (
            builder.shuffle_vector(products, products, indices(list(range(at, at + width))))
            for at in range(0, products.type.count, width)
        )
        for other in others:
            first = builder.fadd(first, other)
        products = first
    return builder.fpext(builder.extract_element(products, ir.IntType(32)(0)), ir.DoubleType())


@_compiled_as(numba.void, _lower_copy)
def copy_into(target: Any, source: Any) -> None:
    """Between two records of one type."""
    for name in target.dtype.names:
        target[name] = source[name]


@_compiled_as(numba.void, _lower_add)
def add_into(target: Row, source: Row) -> None:
    target.units[:] = np.add(target.units, source.units)


@_compiled_as(numba.void, _lower_add_times)
def add_times(target: Row, source: Row, times: float) -> None:
    target.units[:] = np.add(target.units, np.multiply(source.units, times))


@_compiled_as(numba.void, _lower_tanh)
def tanh_into(target: Row, source: Row) -> None:
    target.units[:] = np.tanh(source.units)


@_compiled_as(numba.float64, _lower_dot)
def dot(first: Row, second: Row) -> float:
    return float(np.dot(first.units, second.units))
