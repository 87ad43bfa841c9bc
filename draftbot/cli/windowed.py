"""Running from a shortcut, where nothing that is printed can be seen."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from draftbot.core.files.storage import home

_LARGEST_LOG = 1 << 20
_ERROR_ICON = 0x10


@contextmanager
def without_terminal() -> Iterator[None]:
    """Output goes to `app.log`. On Windows a failure is also shown in a message box."""
    path = home() / "app.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    is_full = path.exists() and path.stat().st_size > _LARGEST_LOG
    with (
        path.open("w" if is_full else "a", encoding="utf-8", buffering=1) as file,
        redirect_stdout(file),
        redirect_stderr(file),
    ):
        try:
            yield
        except SystemExit as stop:
            if stop.code:
                show_failure(path)
            raise
        except Exception:
            traceback.print_exc()
            show_failure(path)
            sys.exit(1)


def show_failure(log: Path) -> None:
    if sys.platform == "win32":
        import ctypes

        last_line = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        text = f"{last_line}\n\nMore is in {log}"
        ctypes.windll.user32.MessageBoxW(None, text, "draftbot has stopped", _ERROR_ICON)
