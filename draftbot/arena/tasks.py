"""A long job on a thread, whose progress a page can ask for."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from draftbot.core.errors import DraftbotError
from draftbot.core.libraries import missing_library
from draftbot.core.progress import Progress

log = logging.getLogger(__name__)

Report = Callable[[Progress], None]


@dataclass(frozen=True)
class TaskStatus:
    state: Literal["idle", "running", "done", "failed"] = "idle"
    step: str = ""
    share: float | None = None
    """Of the present step, if its length is known."""
    seconds: int = 0
    """Since it started, while it runs."""
    messages: tuple[str, ...] = ()
    """What came of it, or why it failed."""


class Task:
    def __init__(self) -> None:
        self._status, self._started = TaskStatus(), 0.0
        self._starting = threading.Lock()

    @property
    def status(self) -> TaskStatus:
        status = self._status
        if status.state != "running":
            return status
        return replace(status, seconds=int(time.monotonic() - self._started))

    def start(self, job: Callable[[Report], list[str]], step: str = "Starting") -> None:
        """Does nothing if it is running. The job returns its messages."""
        with self._starting:
            if self._status.state != "running":
                self._status, self._started = TaskStatus("running", step), time.monotonic()
                threading.Thread(target=self._run, args=[job], daemon=True).start()

    def _run(self, job: Callable[[Report], list[str]]) -> None:
        try:
            self._status = TaskStatus("done", messages=tuple(job(self._report)))
        except Exception as error:
            self._status = TaskStatus("failed", messages=(_described(error),))

    def _report(self, progress: Progress) -> None:
        step = progress.title
        if progress.in_bytes:
            size = f" of {progress.total >> 20}" if progress.total else ""
            step = f"Downloading {step}: {progress.done >> 20}{size} MB"
        share = min(progress.done / progress.total, 1) if progress.total else None
        self._status = TaskStatus("running", step, share)


def _described(error: Exception) -> str:
    if cause := missing_library(error):
        return cause
    if isinstance(error, OSError):
        return f"{error.filename or 'a file'}: {error.strerror or error}."
    if isinstance(error, DraftbotError):
        return str(error)
    log.error("A background task failed: %r", error)
    return f"a bug in draftbot ({error!r})."
