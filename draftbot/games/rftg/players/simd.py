"""The planner's innermost loops, in the manner of `engine_kit.simd`."""

from typing import Annotated, Any

import numba
import numpy as np
from llvmlite import ir

from draftbot.engine_kit.records import Record, Single
from draftbot.engine_kit.simd import compiled_as, spread

LANES = 56
"""The hidden units, rounded up to whole registers."""
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
# Lambert's continued fraction for tanh, highest power of x² first. It is within 1e-4 up to the edge.
_ABOVE, _BELOW, _EDGE = (1, 378, 17325, 135135), (28, 3150, 62370, 135135), 4.97


class Row(Record):
    """A number for each hidden unit."""

    units: Annotated[list[Single], LANES]


def _load(builder: Any, row: Any) -> Any:
    return builder.load(builder.bitcast(row, _VECTOR.as_pointer()), align=4)


def _store(context: Any, builder: Any, vector: Any, row: Any) -> Any:
    builder.store(vector, builder.bitcast(row, _VECTOR.as_pointer()), align=4)
    return context.get_dummy_value()


def _all(number: float) -> Any:
    return ir.Constant(_VECTOR, [float(number)] * LANES)


def _lower_add(context: Any, builder: Any, _: Any, rows: Any) -> Any:
    return _store(context, builder, builder.fadd(*(_load(builder, row) for row in rows)), rows[0])


def _lower_add_times(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
    target, source, times = arguments
    more = builder.fmul(_load(builder, source), spread(builder, times, LANES))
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


@compiled_as(numba.void, _lower_add)
def add_into(target: Row, source: Row) -> None:
    target.units[:] = np.add(target.units, source.units)


@compiled_as(numba.void, _lower_add_times, numba.float32)
def add_times(target: Row, source: Row, times: float) -> None:
    target.units[:] = np.add(target.units, np.multiply(source.units, times))


@compiled_as(numba.void, _lower_tanh)
def tanh_into(target: Row, source: Row) -> None:
    target.units[:] = np.tanh(source.units)


@compiled_as(numba.float64, _lower_dot)
def dot(first: Row, second: Row) -> float:
    return float(np.dot(first.units, second.units))
