"""The scratch files that atomic writes begin as, and removing those that a killed run left."""

import glob
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

_ABANDONED_AFTER_SECONDS = 3600

if sys.platform == "win32":

    @contextmanager
    def _claimed(path: Path) -> Iterator[None]:
        yield

    def _is_abandoned(path: Path) -> bool:
        """Windows refuses to delete a file that is being written, so age only adds a margin."""
        return time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS

else:
    import fcntl

    @contextmanager
    def _claimed(path: Path) -> Iterator[bool]:
        """Yield whether the lock was free. The system releases it however the process ends."""
        descriptor = os.open(path, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_free = True
            except BlockingIOError:
                is_free = False
            except OSError:  # Some network drives have no locks.
                is_free = time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS
            yield is_free
        finally:
            os.close(descriptor)

    def _is_abandoned(path: Path) -> bool:
        with _claimed(path) as is_free:
            return is_free


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


@cache
def _sweep(folder: Path, pattern: str) -> None:
    for path in folder.glob(f".{pattern}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError):
            if _is_abandoned(path):
                _remove(path)


@contextmanager
def scratch_beside(path: Path, is_folder: bool, is_ours: bool) -> Iterator[Path]:
    """Yield a new empty file or folder, and remove it afterwards if it is still there.

    Leftovers of the same name are removed first, and in a folder that `is_ours`, those of any name.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    _sweep(path.parent, "*" if is_ours else glob.escape(path.name))
    scratch = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    if is_folder:
        scratch.mkdir()
    else:
        scratch.touch()
    try:
        with _claimed(scratch):
            yield scratch
    finally:
        _remove(scratch)
