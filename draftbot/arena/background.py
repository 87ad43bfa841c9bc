"""Slow work in processes of its own, where it cannot hold up a pick by holding the GIL."""

import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from logging.handlers import BufferingHandler
from multiprocessing.process import BaseProcess
from typing import Any, ParamSpec, TypeVar, cast

from draftbot.core.errors import DraftbotError
from draftbot.core.notices import message_of
from draftbot.core.progress import Progress, reporting_to

log = logging.getLogger(__name__)

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Enough that a pick gets 90% of a core that it shares with a simulation.
_LOWER_PRIORITY = 10


class WorkerStoppedError(DraftbotError):
    """The process was closed or killed before it answered."""


class Worker:
    """One job at a time. The process starts with the first, and again if it has died."""

    def __init__(self) -> None:
        self._one_job = threading.Lock()
        self._starting = threading.Lock()
        self._process: BaseProcess | None = None
        self._is_closed = self._is_stale = False

    def call(
        self, job: Callable[[], Result], on_progress: Callable[[Progress], None] | None = None
    ) -> Result:
        """The same for any function that can be pickled."""
        with self._one_job:
            if self._is_stale:
                self._is_stale = False
                self._stop()
            self._start()
            try:
                self._pipe.send(job)
                while isinstance(message := self._pipe.recv(), Progress):
                    if on_progress:
                        on_progress(message)
            except (EOFError, OSError) as error:
                self._stop()
                raise WorkerStoppedError("the background process stopped. Try again.") from error
        result, warnings = message
        for warning in warnings:
            log.warning(warning)
        if isinstance(result, Exception):
            raise result
        return cast("Result", result)

    def _start(self) -> None:
        with self._starting:
            if self._is_closed:
                raise WorkerStoppedError("draftbot is closing.")
            if self._process is None or not self._process.is_alive():
                context = multiprocessing.get_context("spawn")
                self._pipe, theirs = context.Pipe()
                self._process = context.Process(target=_serve, args=[theirs], daemon=True)
                self._process.start()
                theirs.close()

    def _stop(self) -> None:
        with self._starting:
            if self._process is not None:
                self._process.terminate()
                self._process.join()
                self._process = None

    def close(self) -> None:
        self._is_closed = True
        self._stop()


class Background:
    """Several, so that looking ahead never waits behind a compile or a download."""

    def __init__(self) -> None:
        self.thinker, self.player, self.fetcher = Worker(), Worker(), Worker()

    def close(self) -> None:
        for worker in (self.thinker, self.player, self.fetcher):
            worker.close()


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(
            this_process, subprocess.BELOW_NORMAL_PRIORITY_CLASS
        )
    else:
        os.nice(_LOWER_PRIORITY)


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    _lower_priority()
    logging.getLogger("draftbot").addHandler(warnings := BufferingHandler(100))
    try:
        while True:
            job = pipe.recv()
            try:
                with reporting_to(pipe.send):
                    result = job()
            except Exception as error:  # The parent raises it.
                result = error
            pipe.send((result, [message_of(record) for record in warnings.buffer]))
            warnings.flush()
    except (EOFError, OSError):
        return  # The parent has gone.
