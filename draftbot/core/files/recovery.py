"""Going on when a stored file is damaged, and saying so."""

import logging
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TypeVar

from draftbot.core.errors import FormatError
from draftbot.core.files.storage import check_seal, expecting_shape
from draftbot.core.messages import framed

log = logging.getLogger(__name__)

Value = TypeVar("Value")


def cached(
    path: Path,
    make: Callable[[], Value],
    read: Callable[[Path], Value],
    write: Callable[[Path, Value], object],
) -> Value:
    """What `path` holds; or, if it is missing or damaged, what `make` gives, which is kept there.

    `write` must be atomic, and seal a binary file. A cache that cannot be written costs only
    a warning.
    """
    if path.exists():
        try:
            check_seal(path)
            with expecting_shape(path, "cache"):
                return read(path)
        except FormatError:
            warn_of_rebuilding(path)
    value = make()
    try:
        write(path, value)
    except OSError as error:
        warn_of_not_keeping(path, error)
    return value


def warn_of_rebuilding(path: Path) -> None:
    log.warning("%s was damaged. It is only a cache, and is being rebuilt.", path)


def warn_of_not_keeping(path: Path, error: OSError) -> None:
    log.warning(
        "%s cannot be saved (%s), so it will be made again next time. "
        "Free some space there, or set DRAFTBOT_HOME to a folder that can be written.",
        *(path, error.strerror or error),
    )


def unless_damaged(read: Callable[[], Value]) -> Value | None:
    """For a file that the work can do without: None, with a warning, if `read` cannot use it."""
    try:
        return read()
    except FormatError as error:
        log.warning(framed("", error.message, " Going on without it."))
        return None


def first_readable(paths: Iterable[Path], read: Callable[[Path], Value]) -> Value | None:
    """What the first of these files that is there and sound holds. Damaged ones are reported."""
    values = (unless_damaged(partial(read, path)) for path in paths if path.exists())
    return next((value for value in values if value is not None), None)
