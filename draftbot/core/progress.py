"""The progress of long jobs in any layer: a bar on standard error, or reports to a listener."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

log = logging.getLogger(__name__)

# A job within a job shows no bar of its own.
_is_showing = threading.Lock()
_SECONDS_BETWEEN_REPORTS = 0.2


class Progress(NamedTuple):
    title: str
    done: int = 0
    total: int | None = None
    in_bytes: bool = False


Steps = Callable[[int, int, str], object]
"""Called with the steps done, the steps in all, and the step that begins."""

_listeners: list[Callable[[Progress], None]] = []


@contextmanager
def reporting_to(listener: Callable[[Progress], None]) -> Iterator[None]:
    """Meanwhile, this process's progress goes to the listener and not to standard error."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def announce(title: str) -> None:
    """Tell a listener of a step whose length is not known."""
    if _listeners:
        _listeners[-1](Progress(title))


@contextmanager
def titled(title: str) -> Iterator[None]:
    """Announce a step. A listener hears of the jobs within it under this title."""
    announce(title)
    with ExitStack() as stack:
        if _listeners:
            listener = _listeners[-1]
            stack.enter_context(reporting_to(lambda part: listener(part._replace(title=title))))
        yield


def _reporter(start: Progress) -> Callable[[int], None]:
    listener, last_report = _listeners[-1], time.monotonic()
    listener(start)

    def report(done: int) -> None:
        nonlocal last_report
        if time.monotonic() - last_report >= _SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            listener(start._replace(done=done))

    return report


@contextmanager
def progress_bar(
    title: str, total: int | None, in_bytes: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the amount done. Silent unless a person is watching."""
    if _listeners and not _is_showing.locked():
        with _is_showing:
            yield _reporter(Progress(title, 0, total, in_bytes))
        return
    if _is_showing.locked() or not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO)):
        yield lambda done: None
        return
    from rich import progress  # noqa: PLC0415 (start-up time)
    from rich.console import Console  # noqa: PLC0415 (start-up time)

    with (
        _is_showing,
        progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.DownloadColumn() if in_bytes else progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
        ) as bar,
    ):
        task = bar.add_task(title, total=total)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def steps_bar(title: str = "Reviewing") -> Iterator[Steps]:
    """For a job that learns its size as it starts, and may have nothing to do."""
    with ExitStack() as stack:
        bars: list[Callable[[int], None]] = []

        def advance(done: int, total: int, step: str) -> None:
            if not bars:
                bars.append(stack.enter_context(progress_bar(title, total)))
            bars[0](done)

        yield advance
