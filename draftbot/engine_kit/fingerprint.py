"""A hash of all that goes into an entry point's machine code.

Numba's own cache looks only at the entry point's file, and misses an edit to a callee or a constant
in another.
"""

import hashlib
import sys
from collections.abc import Callable, Container, Iterator
from enum import Enum, EnumMeta
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from draftbot.engine_kit.records import Record, dtype_of


def fingerprint(function: Callable[..., Any], rules: Container[Any]) -> str:
    """Covers the code of the function and of the `rules` that it reaches, and every constant,
    enum and record that they name. Anything else of their package counts with its whole file.
    """
    package = function.__module__.partition(".")[0]
    seen: set[int] = set()

    def parts(value: Any, names: tuple[str, ...] = ()) -> Iterator[str | bytes]:
        if isinstance(value, Enum | int | float | str | None):
            yield repr(value)
        elif isinstance(value, tuple):
            yield f"{len(value)} items"
            for item in value:
                yield from parts(item)
        elif isinstance(value, np.ndarray | np.generic):
            yield from (f"{value.dtype}{value.shape}", value.tobytes())
        elif isinstance(value, ModuleType):
            if value.__name__.partition(".")[0] == package:
                for name in names:
                    yield from parts(vars(value).get(name))
        elif id(value) not in seen:
            seen.add(id(value))
            yield from definition(value)

    def definition(value: Any) -> Iterator[str | bytes]:
        if value is function or (callable(value) and value in rules):
            yield value.__qualname__
            yield from code(value.__code__, value.__globals__, value.__doc__)
            yield from parts(tuple(cell.cell_contents for cell in value.__closure__ or ()))
            yield from parts(tuple(value.__annotations__.values()))
        elif isinstance(value, EnumMeta):
            yield repr(dict(value.__members__))
        elif isinstance(value, type) and issubclass(value, Record):
            yield str(dtype_of(value))
        elif getattr(value, "__module__", "").partition(".")[0] == package:
            yield Path(str(sys.modules[value.__module__].__file__)).read_bytes()
        else:
            yield getattr(value, "__name__", "")

    def code(body: CodeType, scope: dict[str, Any], doc: str | None) -> Iterator[str | bytes]:
        yield from (body.co_code, repr(body.co_names))
        for constant in body.co_consts:
            if isinstance(constant, CodeType):
                yield from code(constant, scope, None)
            elif constant is not doc:
                yield repr(constant)
        for name in body.co_names:
            if name in scope:
                yield from parts(scope[name], body.co_names)

    digest = hashlib.sha256()
    for part in parts(function):
        digest.update(part.encode() if isinstance(part, str) else part)
        digest.update(b"\0")
    return digest.hexdigest()
