"""Each rule as one function of an LLVM module: its variables, branches and loops."""

import ast
import builtins
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numba
from llvmlite import ir

from draftbot.engine_kit.translation.source import definition_of
from draftbot.engine_kit.translation.values import INDEX, RANGE, UnsupportedError, Value, Values

Rule = Callable[..., Any]
Variables = dict[str, Value]
"""Never changed in place. A variable that is set on only some of the ways here is left out."""

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.Pow: operator.pow, ast.LShift: operator.lshift, ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert,
    ast.Not: operator.not_, ast.Eq: operator.eq, ast.NotEq: operator.ne,
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
_MOST_INLINED = 150
"""Instructions. A longer rule is no quicker inside its caller, where LLVM would optimise it again."""
_RESULT = "<result>"
_NOT_CONSTANT = object()


class Module:
    """Holds each rule that is called, and those that it calls."""

    def __init__(
        self,
        context: Any,
        module: Any,
        signatures: Mapping[Rule, Callable[[], Any]],
        from_the_end: bool,
    ) -> None:
        self.values, self.signatures = Values(context, module, from_the_end), signatures
        self._module = module
        self._functions: dict[Rule, Any] = {}
        self._waiting: list[Rule] = []

    def declared(self, rule: Rule) -> Any:
        if rule not in self._functions:
            signature, llvm_type = self.signatures[rule](), self.values.llvm_type
            result = signature.return_type
            layout = ir.FunctionType(
                ir.VoidType() if result is numba.void else llvm_type(result),
                [*map(llvm_type, signature.args)],
            )
            name = self._module.get_unique_name(f"{rule.__module__}.{rule.__name__}")
            self._functions[rule] = function = ir.Function(self._module, layout, name)
            function.linkage = "internal"
            self._waiting.append(rule)
        return self._functions[rule]

    def defined(self, rule: Rule) -> Any:
        """Raises TypeError, naming the line, if a rule does what rules may not."""
        function = self.declared(rule)
        while self._waiting:
            _Function(self, self._waiting.pop()).translate()
        return function


class _Way(NamedTuple):
    """A block that has yet to be told where it goes on."""

    block: Any
    variables: Variables


class _Loop(NamedTuple):
    continuing: list[_Way]
    leaving: list[_Way]


class _Function:
    def __init__(self, module: Module, rule: Rule) -> None:
        self._module, self._values, self._rule = module, module.values, rule
        self._signature, self._definition = module.signatures[rule](), definition_of(rule)
        code, cells = rule.__code__, [cell.cell_contents for cell in rule.__closure__ or ()]
        self._scopes = (
            dict(zip(code.co_freevars, cells, strict=True)),
            rule.__globals__,
            vars(builtins),
        )
        self._builder, self._is_reached = module.values.builder, False
        self._variables: Variables = {}
        self._loops: list[_Loop] = []
        self._widened: dict[tuple[ast.For | ast.While, str], Any] = {}
        self._line = self._definition.lineno

    def translate(self) -> None:
        function = self._module.declared(self._rule)
        names = [argument.arg for argument in self._definition.args.args]
        arguments = [*map(Value, self._signature.args, function.args)]
        widened = None
        try:
            # A loop's end can show that a variable needs a wider type than it started with.
            while widened != self._widened:
                widened = dict(self._widened)
                function.blocks.clear()
                self._go(
                    _Way(function.append_basic_block(), dict(zip(names, arguments, strict=True)))
                )
                self._statements([*self._definition.body, ast.Return(None, lineno=self._line)])
        except UnsupportedError as error:
            place = f"{self._rule.__code__.co_filename}:{self._line}"
            raise TypeError(f"{place}: {self._rule.__name__} cannot be compiled: {error}") from None
        if sum(len(block.instructions) for block in function.blocks) > _MOST_INLINED:
            function.attributes.add("noinline")

    # Ways

    def _go(self, way: _Way) -> None:
        self._builder.position_at_end(way.block)
        self._variables, self._is_reached = way.variables, True

    def _leave(self) -> list[_Way]:
        """The way that was being followed, if there was one."""
        ways = [_Way(self._builder.block, self._variables)] if self._is_reached else []
        self._is_reached = False
        return ways

    def _follow(self, ways: Sequence[_Way], work: Callable[[], object]) -> list[_Way]:
        if self._join(ways):
            work()
        return self._leave()

    def _join(self, ways: Sequence[_Way]) -> bool:
        """Goes on where they meet. False if there are none."""
        if len(ways) > 1:
            block, variables = ways[0].block.function.append_basic_block(), {}
            for name, first in ways[0].variables.items():
                others = [way.variables.get(name) for way in ways[1:]]
                if all(other is first for other in others):
                    variables[name] = first
                elif (kind := self._common_type(first.type, others)) is not None:
                    variables[name] = self._phi(block, kind)
            for way in ways:
                self._jump(way, _Way(block, variables))
            ways = [_Way(block, variables)]
        if ways:
            self._go(ways[0])
        return bool(ways)

    def _common_type(self, kind: Any, values: Iterable[Value | None]) -> Any:
        for value in values:
            kind = (
                None
                if value is None or kind is None
                else self._values.common_type(kind, value.type)
            )
        return kind

    def _phi(self, block: Any, kind: Any) -> Value:
        return Value(kind, ir.IRBuilder(block).phi(self._values.llvm_type(kind)))

    def _jump(self, way: _Way, to: _Way) -> None:
        self._go(way)
        for name, (kind, code) in to.variables.items():
            if isinstance(code, ir.PhiInstr) and code.parent is to.block:
                code.add_incoming(self._values.cast(way.variables[name], kind), way.block)
        self._builder.branch(to.block)

    def _fork(self, condition: Any) -> tuple[list[_Way], list[_Way]]:
        yes, no = (_Way(self._builder.append_basic_block(), self._variables) for _ in range(2))
        self._builder.cbranch(condition, yes.block, no.block)
        self._leave()
        return [yes], [no]

    def _test(self, node: ast.expr) -> tuple[list[_Way], list[_Way]]:
        """The ways on which it is true, and those on which it is false."""
        match node:
            case ast.Constant(True):
                return self._leave(), []
            case ast.UnaryOp(ast.Not(), operand):
                no, yes = self._test(operand)
                return yes, no
            case ast.BoolOp(joiner, parts):
                is_and, undecided = isinstance(joiner, ast.And), self._leave()
                decided: list[_Way] = []
                for part in parts:
                    if self._join(undecided):
                        yes, no = self._test(part)
                        undecided = yes if is_and else no
                        decided += no if is_and else yes
                return (undecided, decided) if is_and else (decided, undecided)
        return self._fork(self._values.truth(self._value(node)))

    # Statements

    def _statements(self, nodes: Iterable[ast.stmt]) -> None:
        for node in nodes:
            if self._is_reached:
                self._line = node.lineno
                self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(value):
                self._value(value)
            case ast.Assign(targets, value):
                assigned = self._value(value)
                for target in targets:
                    self._assign(target, assigned)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self._value(value))
            case ast.AugAssign(target, sign, value):
                self._update(target, _OPERATORS[type(sign)], value)
            case ast.If(test, body, otherwise):
                yes, no = self._test(test)
                ends = self._follow(yes, partial(self._statements, body))
                self._join(ends + self._follow(no, partial(self._statements, otherwise)))
            case ast.While(test):
                self._loop(node, partial(self._test, test), ())
            case ast.For():
                self._for(node)
            case ast.Continue():
                self._loops[-1].continuing.extend(self._leave())
            case ast.Break():
                self._loops[-1].leaving.extend(self._leave())
            case ast.Return(value):
                self._return(value)
            case _:
                raise UnsupportedError(f"rules have no {type(node).__name__} statement")

    def _return(self, node: ast.expr | None) -> None:
        kind = self._signature.return_type
        value = None if node is None or self._constant(node) is None else self._value(node)
        if kind is numba.void and (value is None or value.type is kind):
            self._builder.ret_void()
        elif value is None:
            raise UnsupportedError("it can end without a result")
        else:
            self._builder.ret(self._values.cast(value, kind))
        self._leave()

    def _set(self, name: str, value: Value) -> None:
        self._variables = self._variables | {name: value}

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self._set(target.id, value)
        elif isinstance(target, ast.Tuple):
            if len(items := self._values.items(value)) != len(target.elts):
                raise UnsupportedError(f"{len(items)} values are given to {len(target.elts)} names")
            for part, item in zip(target.elts, items, strict=True):
                self._assign(part, item)
        else:
            self._values.store(self._place(target), value)

    def _update(self, target: ast.expr, sign: Callable[..., Any], node: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self._set(target.id, self._values.apply(sign, self._value(target), self._value(node)))
        else:
            held = self._values.load(place := self._place(target))
            self._values.store(place, self._values.apply(sign, held, self._value(node)))

    def _loop(
        self,
        node: ast.For | ast.While,
        begin_round: Callable[[], tuple[list[_Way], list[_Way]]],
        counters: Sequence[str],
    ) -> None:
        names = {*counters} | {
            name.id
            for name in ast.walk(node)
            if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
        }
        head = _Way(self._builder.append_basic_block(), {})
        for name, value in self._variables.items():
            if name not in names:
                head.variables[name] = value
            elif (
                kind := self._common_type(self._widened.get((node, name), value.type), [value])
            ) is not None:
                head.variables[name] = self._phi(head.block, kind)
        self._jump(self._leave()[0], head)
        self._go(head)
        going_on, finished = begin_round()
        self._loops.append(loop := _Loop([], []))
        ends = self._follow(going_on, partial(self._statements, node.body)) + loop.continuing
        self._loops.pop()
        wider = {
            (node, name): kind
            for name, value in head.variables.items()
            if name in names
            and (kind := self._common_type(value.type, (way.variables.get(name) for way in ends)))
            is not value.type
        }
        self._widened |= wider
        if not wider and self._join(ends):
            self._jump(self._leave()[0], head)
            self._leave()
        self._join(self._follow(finished, partial(self._statements, node.orelse)) + loop.leaving)

    def _for(self, node: ast.For) -> None:
        values, counter, items = (
            self._values,
            f"<counter {len(self._loops)}>",
            self._value(node.iter),
        )
        start, stop, step = values.bounds(items)

        def begin_round() -> tuple[list[_Way], list[_Way]]:
            builder, at = self._builder, self._variables[counter]
            below, above = (builder.icmp_signed(sign, at.code, stop) for sign in "<>")
            rising = builder.icmp_signed(">", step, INDEX(0))
            going_on, finished = self._fork(builder.select(rising, below, above))
            self._join(going_on)
            self._set(counter, Value(at.type, self._builder.add(at.code, step, flags=["nsw"])))
            self._assign(node.target, at if items.type is RANGE else values.item(items, at))
            return self._leave(), finished

        self._set(counter, Value(numba.int64, start))
        self._loop(node, begin_round, [counter])

    # Expressions

    def _constant(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
                return -value
            case ast.Name(name) if name not in self._rule.__code__.co_varnames:
                for scope in self._scopes:
                    if name in scope:
                        return scope[name]
            case ast.Attribute(owner, name) if (
                found := self._constant(owner)
            ) is not _NOT_CONSTANT:
                return getattr(found, name)
        return _NOT_CONSTANT

    def _place(self, node: ast.expr) -> Any:
        match node:
            case ast.Attribute(record, name):
                return self._values.field_place(self._value(record), name)
            case ast.Subscript(array, index):
                return self._values.item_place(self._value(array), self._value(index))
        raise UnsupportedError(f"nothing can be assigned to {ast.unparse(node)}")

    def _value(self, node: ast.expr) -> Value:
        values = self._values
        if (constant := self._constant(node)) is not _NOT_CONSTANT:
            return values.constant(constant)
        match node:
            case ast.Name(name):
                if name not in self._variables:
                    raise UnsupportedError(f"{name} is not set, to one type, on every way here")
                return self._variables[name]
            case ast.Attribute(whole, name):
                return values.field(self._value(whole), name)
            case ast.Subscript(whole, index):
                indices = index.elts if isinstance(index, ast.Tuple) else [index]
                return reduce(values.item, map(self._value, indices), self._value(whole))
            case ast.Tuple(items):
                return values.tuple_of([*map(self._value, items)])
            case ast.BinOp(left, sign, right):
                return values.apply(_OPERATORS[type(sign)], self._value(left), self._value(right))
            case ast.UnaryOp(sign, operand):
                return values.apply(_OPERATORS[type(sign)], self._value(operand))
            case ast.Call(callee, arguments, []):
                return self._call(callee, [*map(self._value, arguments)])
            case ast.IfExp(test, first, second):
                yes, no = self._test(test)
                ends = self._follow(yes, lambda: self._set(_RESULT, self._value(first)))
                ends += self._follow(no, lambda: self._set(_RESULT, self._value(second)))
                return self._result(ends)
            case ast.BoolOp(joiner, parts):
                steps = [partial(self._value, part) for part in parts]
                return self._first_that_decides(steps, isinstance(joiner, ast.And))
            case ast.Compare(left, signs, rights):
                operands = [self._value(left)]
                pairs = zip(signs, rights, strict=True)
                steps = [partial(self._compare, operands, *pair) for pair in pairs]
                return self._first_that_decides(steps, is_and=True)
        raise UnsupportedError(f"rules have nothing like {ast.unparse(node)}")

    def _compare(self, operands: list[Value], sign: ast.cmpop, node: ast.expr) -> Value:
        """The last of the operands with this one, which joins them."""
        operands.append(right := self._value(node))
        left, apply = operands[-2], self._values.apply
        if isinstance(sign, ast.In | ast.NotIn):
            matches = [apply(operator.eq, left, item) for item in self._values.items(right)]
            found = reduce(partial(apply, operator.or_), matches, self._values.constant(False))
            return found if isinstance(sign, ast.In) else apply(operator.not_, found)
        if type(sign) not in _OPERATORS:
            raise UnsupportedError("rules compare values, not identities")
        return apply(_OPERATORS[type(sign)], left, right)

    def _first_that_decides(self, steps: Sequence[Callable[[], Value]], is_and: bool) -> Value:
        ends = []
        for step in steps[:-1]:
            self._set(_RESULT, value := step())
            yes, no = self._fork(self._values.truth(value))
            ends += no if is_and else yes
            self._join(yes if is_and else no)
        self._set(_RESULT, steps[-1]())
        return self._result(ends + self._leave())

    def _result(self, ways: Sequence[_Way]) -> Value:
        self._join(ways)
        self._variables = dict(self._variables)
        if _RESULT not in self._variables:
            raise UnsupportedError("the alternatives have no type in common")
        return self._variables.pop(_RESULT)

    def _call(self, node: ast.expr, arguments: list[Value]) -> Value:
        if not callable(callee := self._constant(node)):
            raise UnsupportedError(f"{ast.unparse(node)} is no function")
        if callee not in self._module.signatures:
            return self._values.apply(callee, *arguments)
        signature = self._module.signatures[callee]()
        if len(arguments) != len(signature.args):
            raise UnsupportedError(f"{callee.__name__} takes {len(signature.args)} arguments")
        codes = [*map(self._values.cast, arguments, signature.args)]
        return Value(
            signature.return_type, self._builder.call(self._module.declared(callee), codes)
        )
