"""The two decorators that turn a game's Python into machine code."""

import hashlib
import inspect
import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial, wraps
from pathlib import Path
from types import ModuleType
from typing import Any, ParamSpec, TypeVar, cast, get_type_hints

import numba
from numba.extending import overload

from draftbot.engine_kit.compile_cache import load_or_compile
from draftbot.engine_kit.fingerprint import fingerprint
from draftbot.engine_kit.quick_loading import loading_quickly
from draftbot.engine_kit.records import Record, dtype_of
from draftbot.engine_kit.translation.source import keep_source

log = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean, type(None): numba.void}
_PARTS = {"game": "rules", "encoding": "network inputs"}
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
_first_call = threading.Lock()
_forward_only: set[Callable[..., Any]] = set()
_short_looped: set[Callable[..., Any]] = set()
_rules: set[Callable[..., Any]] = set()
_unregistered: list[Callable[..., Any]] = []


def rule(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """An inner function: it takes numbers and records, allocates nothing, and never recurses.

    It is typed by its annotations, and stays a plain function for Python.
    """
    keep_source(function)
    _rules.add(function)
    _unregistered.append(function)
    return function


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


def has_short_loops(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Goes under `entry`. Loops of a few rounds gain nothing from LLVM's slower passes."""
    _short_looped.add(function)
    return function


@cache
def _internals() -> ModuleType | None:
    """`numba_internals`, if it fits this Numba."""
    try:
        from draftbot.engine_kit import numba_internals  # noqa: PLC0415 (may not fit this Numba)

        numba_internals.check()
    except Exception as error:
        log.warning(
            "Numba %s does not allow draftbot's quick way of compiling (%s). Results are the same, "
            "but each game's first use takes many times longer. Numba 0.68 avoids that.",
            *(numba.__version__, type(error).__name__),
        )
        return None
    return numba_internals


@cache
def _numba_type(annotation: Any) -> Any:
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return numba.from_dtype(dtype_of(annotation))
    return _SCALARS[annotation]


@cache
def _signature(function: Callable[..., Any]) -> Any:
    hints, names = get_type_hints(function), inspect.signature(function).parameters
    return _numba_type(hints["return"])(*(_numba_type(hints[name]) for name in names))


def _register_with_njit(function: Callable[..., Any], signature: Callable[[], Any]) -> None:
    @cache
    def implementation() -> Callable[..., Any]:
        compiled = numba.njit(signature(), error_model="numpy")(function)

        def call(*arguments: Any) -> Any:
            return compiled(*arguments)

        return call

    # Numba wants this to have the very parameters of `call`, annotations included.
    def choose(*arguments: Any) -> Any:
        return implementation()

    overload(function)(choose)


def _cache_name(function: Callable[..., Any], game: str) -> str:
    marks = function in _forward_only, function in _short_looped
    way = f"{numba.__version__} {_OPTIONS} {_internals() is None} {marks}"
    digest = hashlib.sha256(f"{way} {fingerprint(function, _rules)}".encode())
    here = Path(__file__).parent
    for path in (here / "numba_internals.py", *sorted(here.glob("translation/*.py"))):
        digest.update(path.read_bytes())
    return f"{game}-{digest.hexdigest()[:16]}"


def _load_or_compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    internals = _internals()
    register = internals.register_rule if internals else _register_with_njit
    while _unregistered:
        waiting = _unregistered.pop()
        register(waiting, partial(_signature, waiting))
    game = function.__module__.removeprefix("draftbot.games.").partition(".")[0]
    options = internals.ENTRY_OPTIONS if internals else {}
    njit = numba.njit(cache=True, **_OPTIONS, **options)
    is_tested = internals and tuple(numba.version_info[:2]) in internals.TESTED_RELEASES
    part = _PARTS.get(function.__module__.rpartition(".")[2], "players")
    with ExitStack() as settings:
        if internals:
            marks = function not in _forward_only, function not in _short_looped
            settings.enter_context(internals.compiling_rules(*marks))
        dispatcher = load_or_compile(
            _cache_name(function, game),
            lambda: loading_quickly(njit(function)) if is_tested else njit(function),
            tuple(map(numba.typeof, arguments)),
            f"the {part} for {game}",
        )
    dispatcher.disable_compile()
    return dispatcher
