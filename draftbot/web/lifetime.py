"""When `draftbot app` stops: on request or, without a terminal, after its last window has closed."""

import time

# A reload closes a window and opens another.
_GRACE_SECONDS = 5
# A browser that crashes does not say goodbye, and one that hides a window still asks each minute.
_SILENT_SECONDS = 600


class AppLifetime:
    def __init__(self, exit_with_window: bool) -> None:
        self._exit_with_window = exit_with_window
        self._last_heard: dict[str, float] = {}
        self._closed: set[str] = set()
        self._stop_at: float | None = None
        self._is_quitting = False

    @property
    def should_stop(self) -> bool:
        return self._is_quitting or (
            self._stop_at is not None and time.monotonic() >= self._stop_at
        )

    def quit(self) -> None:
        self._is_quitting = True

    def heard_from(self, window: str) -> None:
        """A window's last request can arrive after its goodbye."""
        if window not in self._closed:
            self._last_heard[window], self._stop_at = time.monotonic(), None

    def closed(self, window: str) -> None:
        now = time.monotonic()
        self._closed.add(window)
        self._last_heard = {
            other: heard
            for other, heard in self._last_heard.items()
            if other != window and now - heard < _SILENT_SECONDS
        }
        if self._exit_with_window and not self._last_heard:
            self._stop_at = now + _GRACE_SECONDS
