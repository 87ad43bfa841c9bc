"""The two decorators that turn a game's Python into machine code."""

import hashlib
import inspect
import logging
import os
import re
import sys
import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast, get_type_hints

import numba
from numba.core.compiler import Flags, compile_extra
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.cpython import slicing
from numba.extending import lower_builtin

from draftbot.engine_kit.records import Record, dtype_of
from draftbot.files.storage import home

log = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean, type(None): numba.void}
_PARTS = {"game": "rules", "encoding": "network inputs"}
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy"}
_PACKAGE = Path(__file__).parent.parent
_IS_COMPILED = re.compile(rb"@rule|@entry|\(Record\)|IntEnum|import numba")
_first_call = threading.Lock()
_forward_only: set[Callable[..., Any]] = set()
_rules_in: dict[Any, dict[Callable[..., Any], Any]] = {}


def _numba_type(annotation: Any) -> Any:
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return numba.from_dtype(dtype_of(annotation))
    return _SCALARS[annotation]


def rule(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """An inner function: it takes numbers and records, allocates nothing, and never recurses.

    It stays a plain function for Python. Numba's own `njit` would compile it again for each
    constant passed and optimise it again inside every caller, which takes several times as long.
    A rule is typed by its annotations, and added once to the machine code of each entry point.
    """

    @cache
    def signature() -> Any:
        hints, names = get_type_hints(function), inspect.signature(function).parameters
        return _numba_type(hints["return"])(*(_numba_type(hints[name]) for name in names))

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
    return function


def _added_to(context: Any, function: Callable[..., Any], signature: Any) -> Any:
    library = context.active_code_library
    if library not in _rules_in:
        _rules_in[library] = {}
        _hide_rules_before_optimising(library)
    if function not in _rules_in[library]:
        flags = Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = (
            True
        )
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


@cache
def _sources_key(game: str) -> str:
    """Numba's own cache misses an edit to a callee in another file."""
    files = [*Path(__file__).parent.glob("*.py"), *(_PACKAGE / "games" / game).rglob("*.py")]
    digest = hashlib.sha256(numba.__version__.encode())
    for source in filter(_IS_COMPILED.search, map(Path.read_bytes, sorted(files))):
        digest.update(source)
    return f"{game}-{digest.hexdigest()[:16]}"


def entry(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A function that Python calls. It releases the GIL and is kept on disk once compiled."""
    if numba.config.DISABLE_JIT:
        return function
    compiled: list[Any] = []

    @wraps(function)
    def call(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        with _first_call:
            if not compiled:
                compiled.append(_load_or_compile(function, arguments))
        return cast("Result", compiled[0](*arguments, **named))

    return call


def never_indexes_from_the_end(
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Goes under `entry`. It runs a tenth faster when no index is tested for a minus sign."""
    _forward_only.add(function)
    return function


def _load_or_compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    _, _, game, *_ = function.__module__.split(".")
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or home() / "compiled") / _sources_key(game)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.jit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = usual
    version = f"py{sys.version_info.major}{sys.version_info.minor}"
    if not any(folder.glob(f"*/*.{function.__name__}-*.{version}*.nbc")):
        part = _PARTS.get(function.__module__.rpartition(".")[2], "players")
        log.info("Compiling the %s for %s, once only. This takes up to a minute.", part, game)
    with global_compiler_lock:
        usual_index = slicing.fix_index
        if function in _forward_only:
            slicing.fix_index = lambda builder, index, size: index
        try:
            dispatcher.compile(tuple(map(numba.typeof, arguments)))
        finally:
            slicing.fix_index = usual_index
    dispatcher.disable_compile()
    return dispatcher
