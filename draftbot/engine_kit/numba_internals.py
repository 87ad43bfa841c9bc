"""The private parts of Numba that make compiling several times quicker, and no more.

`jit` falls back on plain `njit` if this module cannot be imported or `check` fails.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numba
from llvmlite import binding
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from draftbot.engine_kit.translation.rules import Module, Rule

TESTED_RELEASES = ((0, 68),)
ENTRY_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}


class _Compile(NamedTuple):
    from_the_end: bool
    widening_loops: bool
    modules: dict[Any, Module]


_signatures: dict[Rule, Callable[[], Any]] = {}
_under_way: list[_Compile] = []


def register_rule(function: Rule, signature: Callable[[], Any]) -> None:
    """Lets compiled code call the function, which is added once to each entry point's machine code.

    `njit` would optimise it again inside every caller.
    """

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, named: Any) -> Any:
            fits = len(arguments) == len(signature().args) and not named
            return signature() if fits else None

    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        callee = _rules_in(context, builder.module).defined(function)
        result = builder.call(callee, [*map(builder.bitcast, arguments, callee.ftype.args)])
        return context.get_dummy_value() if signature().return_type is numba.void else result

    _signatures[function] = signature
    infer_global(function, numba.types.Function(Typing))
    lower_builtin(function, numba.types.VarArg(numba.types.Any))(lower)


def _rules_in(context: Any, module: Any) -> Module:
    from_the_end, widening_loops, modules = _under_way[-1]
    if module not in modules:
        modules[module] = Module(context, module, _signatures, from_the_end)
        _optimise_once(context.active_code_library, widening_loops)
    return modules[module]


def _optimise_once(library: Any, widening_loops: bool) -> None:
    """Numba would go over each function, and then twice over the whole."""

    def optimise() -> None:
        # Without long loops, LLVM's higher levels take longer and gain nothing.
        tuning = binding.create_pipeline_tuning_options(3 if widening_loops else 1)
        tuning.loop_unrolling = tuning.loop_vectorization = widening_loops
        tuning.slp_vectorization = False
        passes = binding.create_pass_builder(library.codegen._tm, tuning)
        passes.getModulePassManager().run(library._final_module, passes)

    library._optimize_final_module = optimise
    library._optimize_functions = lambda module: None


@contextmanager
def compiling_rules(from_the_end: bool, widening_loops: bool) -> Iterator[None]:
    """Whether the rules compiled meanwhile heed an index's minus sign, and have their loops
    unrolled and vectorised.
    """
    with global_compiler_lock:
        _under_way.append(_Compile(from_the_end, widening_loops, {}))
        try:
            yield
        finally:
            _under_way.pop()


def check() -> None:
    """Raises an exception if a release that we have not tested cannot compile a small rule."""
    if tuple(numba.version_info[:2]) in TESTED_RELEASES:
        return

    def square(number: int) -> int:
        return number**2

    register_rule(square, lambda: numba.int64(numba.int64))
    with compiling_rules(from_the_end=True, widening_loops=True):
        answer = numba.njit(**ENTRY_OPTIONS)(lambda number: square(number) + 1)(7)
    if answer != 50:
        raise RuntimeError("a rule was compiled wrongly")
