"""Sharing a file between processes: taking turns to change it, and noticing another's change."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from draftbot.core.files.scratch import NO_LOCKS

_PATIENCE_SECONDS = 20

FileStamp = tuple[int, int, int] | None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold `path.lock` while reading, merging and writing `path`. Raises OSError."""
    from filelock import FileLock  # noqa: PLC0415 (start-up time)

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f"{path.name}.lock"), timeout=_PATIENCE_SECONDS)
    try:
        lock.acquire(poll_interval=0.005)
    except OSError as error:
        # On a network drive without locks, merging with the file is the best that can be done.
        if error.errno not in NO_LOCKS:
            raise
    try:
        yield
    finally:
        lock.release()


def stamp_of(path: Path) -> FileStamp:
    """It changes when the file does. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
