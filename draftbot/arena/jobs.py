"""A long job on a thread, whose progress a page can ask for."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from typing import Literal

from draftbot.core.errors import DraftbotError, explained
from draftbot.core.libraries import missing_library
from draftbot.core.progress import Progress

log = logging.getLogger(__name__)

Reporter = Callable[[Progress], None]


@dataclass(frozen=True)
class JobStatus:
    state: Literal["idle", "running", "done", "failed", "cancelled"] = "idle"
    step: str = ""
    share: float | None = None
    """Of the present step, if its length is known."""
    seconds: int = 0
    """Since it started, while it runs."""
    messages: tuple[str, ...] = ()
    """What came of it, or why it failed."""


class Job:
    def __init__(self) -> None:
        self._status, self._started = JobStatus(), 0.0
        self._starting = threading.Lock()

    @property
    def status(self) -> JobStatus:
        status = self._status
        if status.state != "running":
            return status
        return replace(status, seconds=int(time.monotonic() - self._started))

    @property
    def is_running(self) -> bool:
        return self._status.state == "running"

    def start(self, work: Callable[[Reporter], list[str]], step: str = "Starting") -> None:
        """Does nothing if it is running. `work` returns its messages, or raises CancelledError."""
        with self._starting:
            if self._status.state != "running":
                self._status, self._started = JobStatus("running", step), time.monotonic()
                threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[[Reporter], list[str]]) -> None:
        try:
            self._status = JobStatus("done", messages=tuple(work(self._report)))
        except CancelledError:
            self._status = JobStatus("cancelled")
        except Exception as error:
            self._status = JobStatus("failed", messages=(described(error),))

    def _report(self, progress: Progress) -> None:
        step = progress.title
        if progress.in_bytes:
            size = f" of {max(progress.total >> 20, 1)}" if progress.total else ""
            step = f"{step}: {progress.done >> 20}{size} MB"
        share = min(progress.done / progress.total, 1) if progress.total else None
        self._status = JobStatus("running", step, share)


def described(error: Exception) -> str:
    if cause := missing_library(error):
        return cause
    if isinstance(error, OSError):
        return explained(error)
    if isinstance(error, DraftbotError):
        return error.message
    log.error("A background job failed: %r", error)
    return f"a bug in draftbot ({error!r})."
