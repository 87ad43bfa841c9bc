"""Numbers, records, their arrays and tuples in LLVM, and what can be done with them."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba import types

ADDRESS = ir.IntType(8).as_pointer()
INDEX = ir.IntType(64)
RANGE = types.range_state64_type
_IN_MEMORY = (types.Record, types.NestedArray)
_NUMBERS = (types.Number, types.Boolean)
_FALLIBLE = (operator.pow, int, float, abs)
"""Numba's instructions for these may call Python that it has compiled, and pass on its errors."""
_FLAG = types.Integer("flag", bitwidth=8, signed=False)
"""A bool in a constant array."""


class UnsupportedError(Exception):
    """What a rule may not do."""


class Value(NamedTuple):
    type: Any
    """Numba's."""
    code: Any
    """LLVM's. For a record or an array it is the address, so they are shared as in Python."""


class Place(NamedTuple):
    """A record's field, or an array's item."""

    type: Any
    address: Any
    kind: object
    """Places of different kinds never overlap. Knowing that spares LLVM many loads."""


class Values:
    """Adds instructions wherever its `builder` stands, in any function of one module."""

    def __init__(self, context: Any, module: Any, from_the_end: bool) -> None:
        self.builder: Any = ir.IRBuilder()
        self._context, self._module, self._from_the_end = context, module, from_the_end
        self._operations: dict[tuple[Any, ...], tuple[Any, Any]] = {}
        self._arrays: dict[tuple[Any, ...], Value] = {}
        self._tags: dict[object, Any] = {}

    def llvm_type(self, kind: Any) -> Any:
        if isinstance(kind, _IN_MEMORY):
            return ADDRESS
        if isinstance(kind, types.BaseTuple):
            return ir.LiteralStructType([*map(self.llvm_type, kind)])
        return self._context.get_value_type(kind)

    def common_type(self, first: Any, second: Any) -> Any:
        """None if there is none."""
        if first is second:
            return first
        if isinstance(first, types.BaseTuple) and isinstance(second, types.BaseTuple):
            items = [*map(self.common_type, first, second)]
            return types.Tuple(items) if len(first) == len(second) and None not in items else None
        if isinstance(first, _NUMBERS) and isinstance(second, _NUMBERS):
            return self._context.typing_context.unify_pairs(first, second)
        return None

    def cast(self, value: Value, kind: Any) -> Any:
        if value.type is kind:
            return value.code
        if isinstance(value.type, _NUMBERS) and isinstance(kind, _NUMBERS):
            return self._context.cast(self.builder, value.code, value.type, kind)
        if isinstance(kind, types.BaseTuple):
            pairs = zip(self.items(value), kind, strict=True)
            return self.tuple_of([Value(to, self.cast(item, to)) for item, to in pairs]).code
        raise UnsupportedError(f"{_name(value.type)} is given where another type belongs")

    def constant(self, given: Any) -> Value:
        if isinstance(given, tuple):
            items = [*map(self.constant, given)]
            if len({item.type for item in items}) != 1 or not isinstance(items[0].type, _NUMBERS):
                return self.tuple_of(items)
            given = np.array(given)
        if isinstance(given, np.ndarray):
            return self._constant_array(given)
        if isinstance(given, int) and not isinstance(given, bool):
            return Value(numba.int64, INDEX(int(given)))
        if isinstance(given, bool | float | np.number | np.bool_):
            kind = numba.typeof(given)
            return Value(kind, self._context.get_constant(kind, given))
        raise UnsupportedError(f"a {type(given).__name__} is no number, tuple or array")

    def _constant_array(self, array: np.ndarray[Any, Any]) -> Value:
        data = array.tobytes()
        if (key := (array.dtype, array.shape, data)) not in self._arrays:
            layout = ir.ArrayType(ir.IntType(8), len(data))
            kept = ir.GlobalVariable(self._module, layout, self._module.get_unique_name("constant"))
            kept.linkage, kept.global_constant, kept.align = "internal", True, array.dtype.alignment
            kept.initializer = layout(bytearray(data))
            item = _FLAG if array.dtype == bool else numba.from_dtype(array.dtype)
            self._arrays[key] = Value(types.NestedArray(item, array.shape), kept.bitcast(ADDRESS))
        return self._arrays[key]

    def tuple_of(self, items: Sequence[Value]) -> Value:
        kind = types.Tuple([item.type for item in items])
        code = self.llvm_type(kind)(ir.Undefined)
        for at, item in enumerate(items):
            code = self.builder.insert_value(code, item.code, at)
        return Value(kind, code)

    def length(self, value: Value) -> int:
        if isinstance(value.type, types.BaseTuple):
            return len(value.type)
        if isinstance(value.type, types.NestedArray):
            return int(value.type.shape[0])
        raise UnsupportedError(f"{_name(value.type)} has no items")

    def items(self, value: Value) -> list[Value]:
        return [self.item(value, self.constant(at)) for at in range(self.length(value))]

    def _range(self, given: Sequence[Value]) -> Value:
        bounds = [INDEX(0)] * (len(given) < 2) + [*map(self._whole_number, given), INDEX(1)]
        return Value(RANGE, self.tuple_of([Value(numba.int64, one) for one in bounds[:3]]).code)

    def bounds(self, value: Value) -> list[Any]:
        """The start, stop and step of a range, or of the indices of anything else."""
        if value.type is RANGE:
            return [self.builder.extract_value(value.code, at) for at in range(3)]
        return [INDEX(0), INDEX(self.length(value)), INDEX(1)]

    def _whole_number(self, value: Value) -> Any:
        if not isinstance(value.type, types.Integer | types.Boolean):
            raise UnsupportedError(f"{_name(value.type)} is given where a whole number belongs")
        return self.cast(value, numba.int64)

    def item(self, value: Value, index: Value) -> Value:
        if not isinstance(value.type, types.BaseTuple):
            return self.load(self.item_place(value, index))
        at = self._position(value, index)
        if isinstance(at, ir.Constant):
            return Value(
                value.type[at.constant], self.builder.extract_value(value.code, at.constant)
            )
        chosen, *others = self.items(value)
        for number, other in enumerate(others, 1):
            chosen = self._select(self.builder.icmp_signed("==", at, INDEX(number)), other, chosen)
        return chosen

    def _position(self, value: Value, index: Value) -> Any:
        at, length = self._whole_number(index), self.length(value)
        if isinstance(at, ir.Constant):
            return INDEX(at.constant + length) if at.constant < 0 else at
        if self._from_the_end and index.type in types.signed_domain:
            is_negative = self.builder.icmp_signed("<", at, INDEX(0))
            return self.builder.select(is_negative, self.builder.add(at, INDEX(length)), at)
        return at

    def item_place(self, array: Value, index: Value) -> Place:
        if not isinstance(array.type, types.NestedArray):
            raise UnsupportedError(f"{_name(array.type)} is no array")
        kind, shape = array.type.dtype, array.type.shape[1:]
        kind = types.NestedArray(kind, shape) if shape else kind
        item = ir.ArrayType(ir.IntType(8), self._size(kind))
        at = [self._position(array, index)]
        return Place(kind, self.builder.gep(array.code, at, True, source_etype=item), array.type)

    def field(self, value: Value, name: str) -> Value:
        is_of_enum = name == "value" and value.type is numba.int64
        return value if is_of_enum else self.load(self.field_place(value, name))

    def field_place(self, record: Value, name: str) -> Place:
        if not isinstance(record.type, types.Record) or name not in record.type.fields:
            raise UnsupportedError(f"{_name(record.type)} has no field {name}")
        address = self.builder.gep(record.code, [INDEX(record.type.offset(name))], True)
        return Place(record.type.typeof(name), address, (record.type, name))

    def _size(self, kind: Any) -> int:
        if isinstance(kind, types.NestedArray):
            return int(kind.nitems * self._size(kind.dtype))
        if isinstance(kind, types.Record):
            return int(kind.size)
        return int(kind.bitwidth // 8)

    def load(self, place: Place) -> Value:
        if isinstance(place.type, _IN_MEMORY):
            return Value(place.type, place.address)
        code = self.builder.load(place.address, typ=self.llvm_type(place.type))
        code.set_metadata("tbaa", self._tag(place.kind))
        if place.type is _FLAG:
            return Value(numba.boolean, self.builder.trunc(code, ir.IntType(1)))
        return Value(place.type, code)

    def store(self, place: Place, value: Value) -> None:
        code = self.cast(value, place.type)
        if isinstance(place.type, _IN_MEMORY):
            move = self._module.declare_intrinsic("llvm.memmove", [ADDRESS, ADDRESS, INDEX])
            size, volatile = INDEX(self._size(place.type)), ir.IntType(1)(0)
            self.builder.call(move, [place.address, code, size, volatile])
        else:
            address = self.builder.bitcast(place.address, code.type.as_pointer())
            self.builder.store(code, address).set_metadata("tbaa", self._tag(place.kind))

    def _tag(self, kind: object) -> Any:
        if kind not in self._tags:
            add = self._module.add_metadata
            own = add([f"kind {len(self._tags)}", add(["places"]), INDEX(0)])
            self._tags[kind] = add([own, own, INDEX(0)])
        return self._tags[kind]

    def truth(self, value: Value) -> Any:
        return value.code if value.type is numba.boolean else self.apply(bool, value).code

    def _select(self, condition: Any, first: Value, second: Value) -> Value:
        if (kind := self.common_type(first.type, second.type)) is None:
            raise UnsupportedError("the values have no type in common")
        return Value(
            kind, self.builder.select(condition, *(self.cast(v, kind) for v in (first, second)))
        )

    def _extreme(self, beats: Callable[..., Any], numbers: Sequence[Value]) -> Value:
        def better(best: Value, rival: Value) -> Value:
            kind = self.common_type(best.type, rival.type)
            best, rival = (Value(kind, self.cast(one, kind)) for one in (best, rival))
            return self._select(self.apply(beats, rival, best).code, rival, best)

        return reduce(better, numbers if len(numbers) > 1 else self.items(*numbers))

    def apply(self, function: Callable[..., Any], *arguments: Value) -> Value:
        """An operator, or any function that Numba has instructions for."""
        if function is min or function is max:
            return self._extreme(operator.lt if function is min else operator.gt, arguments)
        if function is range:
            return self._range(arguments)
        if function is len:
            return self.constant(self.length(*arguments))
        if (key := (function, *(argument.type for argument in arguments))) not in self._operations:
            self._operations[key] = self._operation(function, key[1:])
        signature, add_instructions = self._operations[key]
        codes = [*map(self.cast, arguments, signature.args)]
        return Value(signature.return_type, add_instructions(self.builder, codes))

    def _operation(self, function: Callable[..., Any], given: tuple[Any, ...]) -> tuple[Any, Any]:
        typing = self._context.typing_context
        try:
            callee = typing.resolve_value_type(function)
            signature = typing.resolve_function_type(callee, given, {})
        except (ValueError, numba.TypingError):
            signature = None
        # Only `simd`'s functions take records, and they return none.
        if signature is None or not isinstance(signature.return_type, (*_NUMBERS, types.NoneType)):
            names = ", ".join(map(_name, given))
            raise UnsupportedError(f"{function.__name__} is no rule, and does not take ({names})")
        add_instructions = self._context.get_function(callee, signature)
        if function in _FALLIBLE:
            return signature, self._called(signature, add_instructions)
        return signature, add_instructions

    def _called(self, signature: Any, add_instructions: Any) -> Any:
        """Gives them a function of their own, since a rule has no error code to return."""
        convention, result, taken = self._context.call_conv, signature.return_type, signature.args
        layout = convention.get_function_type(result, taken)
        function = ir.Function(self._module, layout, self._module.get_unique_name("operation"))
        function.linkage, inside = "internal", ir.IRBuilder(function.append_basic_block())
        answer = add_instructions(inside, convention.decode_arguments(inside, taken, function))
        convention.return_value(inside, self._context.get_return_value(inside, result, answer))
        return lambda builder, codes: convention.call_function(
            builder, function, result, taken, codes
        )[1]


def _name(kind: Any) -> str:
    return (
        f"a record of {', '.join([*kind.fields][:3])}..."
        if isinstance(kind, types.Record)
        else str(kind)
    )
