"""Opening the overlay's windows, here or in a process that the app owns."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from multiprocessing.process import BaseProcess
from typing import Any, Literal

from filelock import FileLock, Timeout

from draftbot.core.errors import DraftbotError
from draftbot.core.files.storage import home
from draftbot.core.messages import Action
from draftbot.overlay.feeds import AppFeed, Feed
from draftbot.overlay.settings import Settings, store_settings, stored_settings

log = logging.getLogger(__name__)

_LIBRARIES = ("PySide6", *{"linux": ["Xlib"], "darwin": ["Quartz"]}.get(sys.platform, []))

Teller = Callable[[str], None]
"""Takes a sentence for the player."""


def check_can_open(follows_arena: bool = True) -> None:
    """Raises DraftbotError."""
    if not all(map(find_spec, _LIBRARIES)):
        raise DraftbotError(
            "the overlay needs Qt, which is not installed.", Action.INSTALL_EXTRA("overlay")
        )
    displays = ["DISPLAY"] if follows_arena else ["DISPLAY", "WAYLAND_DISPLAY"]
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise DraftbotError("there is no X11 display for the overlay to draw on.")


@contextmanager
def only_overlay() -> Iterator[None]:
    """Two would draw over each other. Raises DraftbotError."""
    home().mkdir(parents=True, exist_ok=True)
    lock = FileLock(home() / "overlay.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise DraftbotError("the overlay is already running.") from error
    try:
        yield
    finally:
        lock.release()


def open_windows(feed: Feed, settings: Settings | None, tell: Teller, fail: Teller) -> None:
    """Until they are closed. Without settings, only the panel, as an ordinary window.

    Raises DraftbotError. When Qt ends the process instead, `fail` is told first.
    """
    try:
        from draftbot.overlay.qt import application  # noqa: PLC0415 (an optional library)
    except ImportError as error:
        raise DraftbotError(f"the overlay needs Qt, which cannot be loaded ({error}).") from error
    application.run(feed, settings, tell, fail)


@dataclass(frozen=True)
class OverlayStatus:
    is_on: bool
    state: Literal["off", "running", "failed"]
    detail: str
    """A sentence for the player."""


class OverlayProcess:
    """Qt needs a main thread of its own, and the page must outlive its failures."""

    def __init__(self, port: int) -> None:
        self._port, self._switching = port, threading.Lock()
        self._process: BaseProcess | None = None
        self.status = OverlayStatus(False, "off", "")

    def start(self) -> None:
        """Unless the player has turned it off."""
        with self._switching:
            if stored_settings().is_on:
                self._start()

    def switch(self, is_on: bool) -> None:
        """Remembered. Turning it on again starts one that has failed."""
        with self._switching:
            store_settings(is_on=is_on)
            if not is_on:
                self._stop()
            elif self.status.state != "running":
                self._start()

    def close(self) -> None:
        with self._switching:
            self._stop()

    def _start(self) -> None:
        try:
            check_can_open()
        except DraftbotError as error:
            self._failed(error.message.problem)
            return
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=[self._port, theirs], daemon=True)
        self.status = OverlayStatus(True, "running", "Starting.")
        self._process.start()
        theirs.close()
        threading.Thread(target=self._listen, args=[self._process, ours], daemon=True).start()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.terminate()
            process.join()
        self.status = OverlayStatus(False, "off", "")

    def _listen(self, process: BaseProcess, pipe: Any) -> None:
        problem = "the overlay has stopped."
        with pipe, suppress(EOFError, OSError):
            while True:
                has_failed, sentence = pipe.recv()
                with self._switching:
                    if has_failed:
                        problem = sentence
                    elif process is self._process:
                        self.status = OverlayStatus(True, "running", sentence)
        with self._switching:
            if process is self._process:
                self._failed(problem)

    def _failed(self, problem: str) -> None:
        self.status = OverlayStatus(True, "failed", problem[:1].upper() + problem[1:])
        log.info(self.status.detail)


def _run(port: int, pipe: Any) -> None:
    # Ctrl-C reaches the app too, which then ends this.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def tell(sentence: str, has_failed: bool = False) -> None:
        with suppress(OSError):
            pipe.send((has_failed, sentence))

    try:
        with only_overlay():
            open_windows(AppFeed(port), stored_settings(), tell, lambda text: tell(text, True))
    except DraftbotError as error:
        tell(error.message.problem, True)
