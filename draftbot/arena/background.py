"""Slow work in processes of its own, where it cannot hold up a pick by holding the GIL."""

import ctypes
import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from contextlib import ExitStack, nullcontext
from typing import Any, TypeVar

from pebble import CONSTS, ProcessExpired, ProcessPool

from draftbot.core.errors import DraftbotError
from draftbot.core.notices import message_of
from draftbot.core.processes import exit_with_parent
from draftbot.core.progress import Progress, reporting_to

log = logging.getLogger(__name__)

Result = TypeVar("Result")

# Enough that a pick gets 90% of a core that it shares with a simulation.
_LOWER_PRIORITY = 10
_SECONDS_BETWEEN_LOOKS = 0.05
_DEATHS = (ProcessExpired, BrokenExecutor)
_FOR_THE_PROCESS_LIFE = ExitStack()
# Two threads of each idle pool wake this often. Jobs and results do not wait for it.
CONSTS.sleep_unit = 0.3


class WorkerStoppedError(DraftbotError):
    """The process was closed or killed before it answered."""


class Worker:
    """One job at a time. The process starts with the first, and again if it has died."""

    def __init__(self) -> None:
        self._one_job = threading.Lock()
        self._starting = threading.RLock()
        self._pool: ProcessPool | None = None
        self.is_closed = False

    def call(
        self, job: Callable[[], Result], on_progress: Callable[[Progress], None] | None = None
    ) -> Result:
        """Call any function that can be pickled, and return or raise as it does."""
        with self._one_job:
            with self._starting:
                pool = self._running_pool()
                future, reports = pool.schedule(job), self._reports
            is_over = False
            while not is_over:
                is_over = not (wait([future], _SECONDS_BETWEEN_LOOKS).not_done and pool.active)
                while reports.poll():
                    if not isinstance(report := reports.recv(), Progress):
                        log.warning(report)
                    elif on_progress:
                        on_progress(report)
            if not future.done() or isinstance(future.exception(), _DEATHS):
                self._stop()
                raise WorkerStoppedError("the background process stopped. Try again.")
        return future.result()

    def _running_pool(self) -> ProcessPool:
        if self.is_closed:
            raise WorkerStoppedError("draftbot is closing.")
        if self._pool is None or not self._pool.active:
            self._stop()
            context = multiprocessing.get_context("spawn")
            # A pool carries only jobs and results, so progress and warnings have a pipe.
            self._reports, theirs = context.Pipe(duplex=False)
            self._pool = ProcessPool(
                max_workers=1, initializer=_set_up_process, initargs=[theirs], context=context
            )
        return self._pool

    def _stop(self) -> None:
        with self._starting:
            if self._pool is not None:
                self._pool.stop()  # type: ignore[no-untyped-call]
                self._pool.join()
                self._pool = None

    def close(self) -> None:
        """Stops a running job too."""
        self.is_closed = True
        self._stop()


class InlineWorker(Worker):
    """For a caller's script, which a spawned process would run again from its first line."""

    def call(
        self, job: Callable[[], Result], on_progress: Callable[[Progress], None] | None = None
    ) -> Result:
        with self._one_job, reporting_to(on_progress) if on_progress else nullcontext():
            return job()


class Background:
    """Several, so that looking ahead never waits behind a compile or a download."""

    def __init__(self, worker: type[Worker] = Worker) -> None:
        self.thinker, self.player, self.fetcher = worker(), worker(), worker()

    def close(self) -> None:
        for worker in (self.thinker, self.player, self.fetcher):
            worker.close()


def _lower_priority() -> None:
    if sys.platform == "win32":
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(
            this_process, subprocess.BELOW_NORMAL_PRIORITY_CLASS
        )
    else:
        os.nice(_LOWER_PRIORITY)


class _WarningSender(logging.Handler):
    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        self._send(message_of(record))


def _set_up_process(reports: Any) -> None:
    # Pebble's own handler is Python code, which would have to wait for a compiled loop to end.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _lower_priority()
    exit_with_parent()
    one_sender = threading.Lock()

    def send(report: Progress | str) -> None:
        with one_sender:
            reports.send(report)

    logging.getLogger("draftbot").addHandler(_WarningSender(send))
    _FOR_THE_PROCESS_LIFE.enter_context(reporting_to(send))
