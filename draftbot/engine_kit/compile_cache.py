"""Keeping machine code on disk. Numba trusts its cache files, so they are checked here first."""

import logging
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import numba

from draftbot.core.files.recovery import warn_of_not_keeping, warn_of_rebuilding
from draftbot.core.files.seals import is_intact, seal, seal_path
from draftbot.core.files.storage import home

log = logging.getLogger(__name__)

_PYTHON = f"py{sys.version_info.major}{sys.version_info.minor}"


def load_or_compile(
    name: str, make_dispatcher: Callable[[], Any], types: tuple[Any, ...], subject: str
) -> Any:
    """A dispatcher that holds code for these types, cached in the folder called `name`."""
    kept = Path(os.environ.get("NUMBA_CACHE_DIR") or home() / "compiled") / name
    with ExitStack() as cleanup:
        folder, unwritable = kept, _why_unwritable(kept)
        if unwritable:
            # Numba ignores a cache that it cannot write to, so it gets a copy.
            folder = Path(cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
            for path in kept.glob("*/*"):
                with suppress(OSError):
                    copy = folder / path.relative_to(kept)
                    copy.parent.mkdir(exist_ok=True)
                    shutil.copyfile(path, copy)
        files = _files_in(folder)
        if any(is_intact(path) is False for path in files):
            _discard(folder, kept)
        elif not files:
            log.info("Compiling %s, once only. This takes under a minute.", subject)
        try:
            dispatcher = _compiled(folder, make_dispatcher, types)
        except Exception:  # Unpickling a damaged file can raise anything.
            if all(map(is_intact, _files_in(folder))):
                raise
            _discard(folder, kept)
            dispatcher = _compiled(folder, make_dispatcher, types)
        if unwritable and dispatcher.stats.cache_misses:
            warn_of_not_keeping(kept, unwritable)
        return dispatcher


def _why_unwritable(folder: Path) -> OSError | None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for inner in (folder, *folder.glob("*/")):
            TemporaryFile(dir=inner).close()
    except OSError as error:
        return error
    return None


def _files_in(folder: Path) -> list[Path]:
    return list(folder.glob(f"*/[!.]*.{_PYTHON}*.nb[ic]"))


def _discard(folder: Path, kept: Path) -> None:
    warn_of_rebuilding(kept)
    for path in _files_in(folder):
        path.unlink(missing_ok=True)
        seal_path(path).unlink(missing_ok=True)


def _compiled(folder: Path, make_dispatcher: Callable[[], Any], types: tuple[Any, ...]) -> Any:
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = make_dispatcher()
    finally:
        numba.config.CACHE_DIR = usual
    try:
        dispatcher.compile(types)
    except OSError as error:
        if not dispatcher.signatures:
            raise
        warn_of_not_keeping(folder, error)
    for path in _files_in(folder):
        if dispatcher.stats.cache_misses or not seal_path(path).exists():
            seal(path)
    return dispatcher
