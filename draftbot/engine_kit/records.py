"""Fixed-size records, declared as classes so that type checkers know their fields.

The classes are never instantiated. Their values are NumPy records, in Python and in Numba alike.
"""

from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numpy.typing import NDArray

Byte = Annotated[int, np.uint8]
Short = Annotated[int, np.int16]
Int = Annotated[int, np.int32]
Long = Annotated[int, np.int64]
Single = Annotated[float, np.float32]
Real = Annotated[float, np.float64]
Records = np.ndarray[Any, Any]


class Record:
    """Fields are the numbers above, other records, or `Annotated[list[FIELD], LENGTH]`."""


_dtypes: dict[type[Record], np.dtype[Any]] = {}


def dtype_of(record: type[Record]) -> np.dtype[Any]:
    if record not in _dtypes:
        _dtypes[record] = _derive_dtype(record)
    return _dtypes[record]


def _derive_dtype(record: type[Record]) -> np.dtype[Any]:
    fields = get_type_hints(record, include_extras=True)
    if clashes := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"{record.__name__}.{clashes[0]} would be hidden by NumPy's own attribute")
    return np.dtype([(name, *_layout(field)) for name, field in fields.items()], align=True)


def _layout(field: Any) -> tuple[Any, ...]:
    if get_origin(field) is not Annotated:
        return (dtype_of(field),)
    base, detail = get_args(field)
    if base is int and numba.config.DISABLE_JIT:
        # Numba widens small integers before it computes, and NumPy does not.
        return (np.int64,)
    return (*_layout(get_args(base)[0]), (detail,)) if get_origin(base) is list else (detail,)


def new_records(record: type[Record], count: int) -> Records:
    records = np.zeros(count, dtype_of(record))
    # Numba gives any structured array's fields as attributes. Python needs a recarray, which is slow.
    return records.view(np.recarray) if numba.config.DISABLE_JIT else records


def copies(records: Records, rows: NDArray[np.int64]) -> Records:
    """`records[rows]`, as whole blocks of memory rather than field by field."""
    blocks = np.asarray(records).view(np.uint8).reshape(len(records), records.itemsize)
    return blocks[rows].view(records.dtype)[:, 0].view(type(records))


def widened(records: Records) -> Records:
    """A copy on which rules can run as plain Python, as they do with the compiler off."""
    return np.asarray(records).astype(_wide(records.dtype)).view(np.recarray)


def _wide(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if dtype.subdtype:
        return np.dtype((_wide(dtype.subdtype[0]), dtype.shape))
    if dtype.names:
        return np.dtype([(name, _wide(dtype[name])) for name in dtype.names])
    return np.dtype(np.int64) if dtype.kind in "iu" else dtype
