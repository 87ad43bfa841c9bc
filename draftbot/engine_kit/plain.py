"""Records as plain Python objects, on which a game's rules run without being compiled.

This suits a caller that steps through single rules and looks at the game between them. It is far
slower than compiled code, and far quicker than NumPy's records.
"""

from functools import cache
from typing import Any, ClassVar, TypeVar, cast

import numpy as np

from draftbot.engine_kit.records import Record, dtype_of

Kind = TypeVar("Kind", bound=Record)


class _Plain:
    """A number that was never set is its class's zero. Parts are made when first asked for."""

    dtype: ClassVar[np.dtype[Any]]
    parts: ClassVar[tuple[str, ...]]

    def __getattr__(self, name: str) -> Any:
        if name not in self.parts:
            raise AttributeError(name)
        field = self.dtype[name]
        if not field.shape:
            part: Any = _class_of(field)()
        else:
            part = _Rows(field.base) if field.base.names else [0] * field.shape[0]
        setattr(self, name, part)
        return part

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self, name, value.copy() if name in self.parts else value)

    def copy(self) -> "_Plain":
        twin, fields = type(self)(), vars(self).copy()
        for name in self.parts:
            if name in fields:
                fields[name] = fields[name].copy()
        twin.__dict__ = fields
        return twin


class _Rows(dict[int, _Plain]):
    """An array of records. As in NumPy, assigning one copies it."""

    def __init__(self, dtype: np.dtype[Any], stored: Any = None) -> None:
        self._dtype, self._stored = dtype, stored

    def __missing__(self, at: int) -> _Plain:
        row = _class_of(self._dtype)() if self._stored is None else as_plain(self._stored[at])
        super().__setitem__(at, row)
        return row

    def __setitem__(self, at: int, row: _Plain) -> None:
        super().__setitem__(at, row.copy())

    def copy(self) -> "_Rows":
        twin = _Rows(self._dtype, self._stored)
        twin.update({at: row.copy() for at, row in self.items()})
        return twin


@cache
def _class_of(dtype: np.dtype[Any]) -> type[_Plain]:
    names = dtype.names or ()
    parts = tuple(name for name in names if dtype[name].shape or dtype[name].names)
    zeros = {name: 0 for name in names if name not in parts}
    return type("Plain", (_Plain,), zeros | {"dtype": dtype, "parts": parts})


def new_plain(record: type[Kind]) -> Kind:
    """All zeros."""
    return cast("Kind", _class_of(dtype_of(record))())


def as_plain(stored: Any) -> Any:
    """A NumPy record's values. The rows of its arrays are read when first asked for."""
    plain = _class_of(stored.dtype)()
    for name in stored.dtype.names:
        field, value = stored.dtype[name], stored[name]
        if field.base.names:
            setattr(plain, name, _Rows(field.base, value) if field.shape else as_plain(value))
        else:
            setattr(plain, name, value.tolist())
    return plain


def copy_of(plain: Kind) -> Kind:
    return cast("Kind", cast("_Plain", plain).copy())
