"""The scratch files that atomic writes begin as, and removing those that a killed run left."""

import errno
import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

NO_LOCKS = (errno.ENOLCK, errno.ENOTSUP)


@contextmanager
def _claimed(scratch: Path, wait: bool = True) -> Iterator[None]:
    """Hold its lock, which the system releases however the process ends, and then remove both."""
    from filelock import FileLock  # noqa: PLC0415 (slow to load, and a pick writes nothing)

    lock = FileLock(scratch.with_suffix(".lock"), timeout=-1 if wait else 0)
    try:
        lock.acquire()
    except OSError as error:
        # On a network drive without locks, writing goes on and leftovers stay.
        if error.errno not in NO_LOCKS or not wait:
            raise
    try:
        yield
    finally:
        _remove(scratch)
        lock.release()
        _remove(Path(lock.lock_file))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


@cache
def _sweep(folder: Path, pattern: str) -> None:
    for path in list(folder.glob(f".{pattern}.{'[0-9a-f]' * 8}.*")):
        if path.suffix in (".tmp", ".lock"):
            # A write in progress holds its lock, and filelock's Timeout is an OSError.
            with suppress(OSError), _claimed(path.with_suffix(".tmp"), wait=False):
                pass


@contextmanager
def scratch_beside(path: Path, is_folder: bool, is_ours: bool) -> Iterator[Path]:
    """Yield a new empty file or folder, and remove it afterwards if it is still there.

    Leftovers of the same name are removed first, and in a folder that `is_ours`, those of any name.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    _sweep(path.parent, "*" if is_ours else glob.escape(path.name))
    scratch = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    with _claimed(scratch):
        if is_folder:
            scratch.mkdir()
        else:
            scratch.touch()
        yield scratch
