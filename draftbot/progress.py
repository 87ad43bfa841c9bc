"""Progress bars on standard error, for long jobs in any layer."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

# A job within a job shows no bar of its own.
_is_showing = threading.Lock()


@contextmanager
def progress_bar(
    title: str, total: int | None, in_bytes: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the amount done. Silent unless a person is watching."""
    if _is_showing.locked() or not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO)):
        yield lambda done: None
        return
    from rich import progress
    from rich.console import Console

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
