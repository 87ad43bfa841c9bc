"""Slow work in processes of its own, where it cannot hold up a pick by holding the GIL."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from functools import lru_cache
from logging.handlers import BufferingHandler
from multiprocessing.process import BaseProcess
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from draftbot.advisor.advisor import Advisor
from draftbot.advisor.seats import AdvisorSpec
from draftbot.errors import DraftbotError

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
        self._is_closed = False

    def run(
        self,
        job: Callable[Concatenate[Advisor, Arguments], Result],
        spec: AdvisorSpec,
        /,
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        """Call a module's function with the spec's advisor, and return or raise as it does."""
        with self._one_job:
            self._start()
            try:
                self._pipe.send((job, spec, arguments, named))
                result, warnings = self._pipe.recv()
            except (EOFError, OSError) as error:
                self._stop()
                raise WorkerStoppedError("the background process stopped. Try again.") from error
        for warning in warnings:
            log.warning("%s", warning)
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
    """Two, so that looking ahead never waits behind the engine's compiling."""

    def __init__(self) -> None:
        self.thinker, self.player = Worker(), Worker()

    def close(self) -> None:
        self.thinker.close()
        self.player.close()


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    if hasattr(os, "nice"):
        os.nice(_LOWER_PRIORITY)
    logging.getLogger("draftbot").addHandler(warnings := BufferingHandler(100))
    advisor_of = lru_cache(maxsize=4)(AdvisorSpec.advisor)
    try:
        while True:
            job, spec, arguments, named = pipe.recv()
            try:
                result = job(advisor_of(spec), *arguments, **named)
            except Exception as error:  # The parent raises it.
                result = error
            pipe.send((result, [record.getMessage() for record in warnings.buffer]))
            warnings.flush()
    except (EOFError, OSError):
        return  # The parent has gone.
