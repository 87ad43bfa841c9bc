"""Sharing a long list of jobs among the machine's cores."""

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from draftbot.core.errors import DraftbotError
from draftbot.core.notices import collect_notices

log = logging.getLogger(__name__)

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each loads the models for itself, which takes most of a second and 150 MB.
_MOST_PROCESSES = 6
_JOBS_AHEAD = 8
_work: Callable[[Any], Any]
"""In a helper."""


@dataclass
class _Task(Generic[Job, Result]):
    job: Job
    future: Future[tuple[Result, list[str]]]
    """Its result, and any warnings that are still to be given."""


def processes_for(wanted: int) -> int:
    return max(min(wanted, os.cpu_count() or 1, _MOST_PROCESSES), 1)


def shared_out(
    work: Callable[[Job], Result], jobs: Iterable[Job], processes: int
) -> Iterator[Result]:
    """As `map`. This process is one of so many, and takes any job that no helper has begun.

    With more than one, all must pickle, and a script needs its `__main__` guard.
    """
    if processes == 1:
        yield from map(work, jobs)
        return
    spawn, waiting = multiprocessing.get_context("spawn"), iter(jobs)
    helpers = ProcessPoolExecutor(processes - 1, spawn, _set_up_helper, (pickle.dumps(work),))
    # A job that the process pool has queued cannot be taken back, so each waits for a thread.
    threads = ThreadPoolExecutor(processes - 1)
    tasks = deque[_Task[Job, Result]]()

    def handed_over(job: Job) -> tuple[Result, list[str]]:
        return helpers.submit(_with_warnings, job).result()

    def look_ahead() -> None:
        for job in islice(waiting, _JOBS_AHEAD * processes - len(tasks)):
            tasks.append(_Task(job, threads.submit(handed_over, job)))

    try:
        # The helpers start while this process does the first.
        for job in islice(waiting, 1):
            look_ahead()
            yield work(job)
        while tasks:
            while not tasks[0].future.done():
                if not (own := next((task for task in tasks if task.future.cancel()), None)):
                    break
                own.future = Future()
                own.future.set_result((work(own.job), []))
            result, warnings = tasks.popleft().future.result()
            for warning in warnings:
                log.warning(warning)
            look_ahead()
            yield result
    except BrokenExecutor as error:
        raise DraftbotError("a process that shared the work was stopped. Try again.") from error
    finally:
        threads.shutdown(cancel_futures=True)
        helpers.shutdown()


def exit_with_parent() -> None:
    """From now on, even if the parent is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _set_up_helper(work: bytes) -> None:
    global _work  # noqa: PLW0603 (one for the life of a helper)
    # Ctrl-C is for the parent, which then lets its helpers go.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with_parent()
    # As in the command itself: card tables are many lasting objects.
    gc.set_threshold(200_000)
    _work = pickle.loads(work)
    gc.freeze()


def _with_warnings(job: object) -> tuple[Any, list[str]]:
    # The inner list is for work that takes its own notices.
    with collect_notices() as warnings, collect_notices():
        return _work(job), warnings
