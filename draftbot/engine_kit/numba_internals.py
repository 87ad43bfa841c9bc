"""The private parts of Numba that make compiling several times quicker, and no more.

`jit` falls back on plain `njit` if this module cannot be imported or `check` fails.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import numba
from llvmlite import binding
from numba.core import codegen
from numba.core.compiler import Flags, compile_extra
from numba.core.compiler_lock import global_compiler_lock
from numba.core.types import functions
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.cpython import slicing
from numba.extending import lower_builtin
from numba.np import numpy_support

TESTED_RELEASES = ((0, 68),)
ENTRY_OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}

_rules_in: dict[Any, dict[Callable[..., Any], Any]] = {}


def register_rule(function: Callable[..., Any], signature: Callable[[], Any]) -> None:
    """Lets compiled code call the function, which is added once to each entry point's machine code.

    `njit` would optimise it again inside every caller.
    """

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, named: Any) -> Any:
            fits = len(arguments) == len(signature().args) and not named
            return signature() if fits else None

    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        descriptor = _added_to(context, function, signature())
        return context.call_internal(builder, descriptor, signature(), arguments)

    infer_global(function, numba.types.Function(Typing))
    lower_builtin(function, numba.types.VarArg(numba.types.Any))(lower)


def _added_to(context: Any, function: Callable[..., Any], signature: Any) -> Any:
    library = context.active_code_library
    if library not in _rules_in:
        _rules_in[library] = {}
        _hide_rules_before_optimising(library)
    if function not in _rules_in[library]:
        flags = Flags()
        flags.no_compile = flags.no_rewrites = True
        flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model = False, "numpy"
        types = signature.args, signature.return_type
        compiled = compile_extra(
            context.typing_context, context, function, *types, flags, {}, library
        )
        _rules_in[library][function] = compiled.fndesc
    return _rules_in[library][function]


def _hide_rules_before_optimising(library: Any) -> None:
    """LLVM optimises across calls only where nothing outside can see the function."""
    optimise = library._optimize_final_module

    def hide_and_optimise() -> None:
        for descriptor in _rules_in.pop(library).values():
            library.get_function(descriptor.mangled_name).linkage = "internal"
        optimise()

    library._optimize_final_module = hide_and_optimise
    # Each function is optimised with the whole, so a pass over it alone only costs time.
    library._optimize_functions = lambda module: None


@contextmanager
def without_negative_indices() -> Iterator[None]:
    """What is compiled meanwhile does not test its indices for a minus sign."""
    with global_compiler_lock:
        usual, slicing.fix_index = slicing.fix_index, lambda builder, index, size: index
        try:
            yield
        finally:
            slicing.fix_index = usual


@contextmanager
def without_widening_loops() -> Iterator[None]:
    """What is compiled meanwhile has its loops neither unrolled nor vectorised."""

    def pass_builder(machine: Any, opt: int, **_: Any) -> Any:
        tuning = binding.create_pipeline_tuning_options(opt)
        tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = False
        return binding.create_pass_builder(machine, tuning)

    with global_compiler_lock:
        usual, codegen.create_pass_builder = codegen.create_pass_builder, pass_builder
        try:
            yield
        finally:
            codegen.create_pass_builder = usual


@contextmanager
def remembering_types() -> Iterator[None]:
    """Numba works out the type of every `+` afresh, and spells out whole records for no reader."""
    call_type = functions.BaseFunction.get_call_type
    known: dict[object, Any] = {}

    def remembered(function: Any, context: Any, arguments: Any, named: Any) -> Any:
        if named:
            return call_type(function, context, arguments, named)
        if (key := (function, *arguments)) not in known:
            known[key] = call_type(function, context, arguments, named)
        return known[key]

    changes = {
        (functions.BaseFunction, "get_call_type"): remembered,
        (numba.types.Record, "__repr__"): lambda record: "Record",
        (numpy_support, "as_struct_dtype"): cache(numpy_support.as_struct_dtype),
        (numpy_support, "from_struct_dtype"): cache(numpy_support.from_struct_dtype),
    }
    with global_compiler_lock, ExitStack() as undoing:
        for (owner, name), replacement in changes.items():
            undoing.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, replacement)
        yield


def check() -> None:
    """Raises an exception if a release that we have not tested cannot compile a small rule."""
    if tuple(numba.version_info[:2]) in TESTED_RELEASES:
        return

    def second(pair: Any) -> Any:
        return pair[1]

    register_rule(second, lambda: numba.int64(numba.types.UniTuple(numba.int64, 2)))
    with without_negative_indices(), without_widening_loops(), remembering_types():
        answer = numba.njit(**ENTRY_OPTIONS)(lambda number: second((0, number)))(7)
    if answer != 7 or _rules_in:
        raise RuntimeError("a rule was compiled wrongly")
