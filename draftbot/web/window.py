"""Showing the page in a window without tabs or an address bar, which Chromium browsers can."""

import logging
import os
import shutil
import subprocess
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path

log = logging.getLogger(__name__)

# Every Windows has Edge, so one that also has another is likely to use the other.
_ON_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "BraveSoftware/Brave-Browser/Application/brave.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_ON_MACOS = ("Google Chrome", "Brave Browser", "Microsoft Edge", "Chromium")
_ON_LINUX = ("google-chrome", "chromium", "chromium-browser", "brave-browser", "microsoft-edge")
_SECONDS_TO_FAIL = 3


def app_browser(platform: str = sys.platform) -> str | None:
    if platform == "win32":
        folders = map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))
        roots = [Path(folder) for folder in folders if folder]
        paths = [root / program for program in _ON_WINDOWS for root in roots]
    elif platform == "darwin":
        paths = [Path(f"/Applications/{name}.app/Contents/MacOS/{name}") for name in _ON_MACOS]
    else:
        paths = [Path(found) for name in _ON_LINUX if (found := shutil.which(name))]
    return next((str(path) for path in paths if path.is_file()), None)


def open_window(address: str) -> None:
    """Or else a tab of the default browser, as also when `BROWSER` names one."""
    is_chosen = bool(os.environ.get("BROWSER"))
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    if has_screen and not is_chosen and (browser := app_browser()) and _starts(browser, address):
        return
    if not ((has_screen or is_chosen) and webbrowser.open(address)):
        log.warning("Found no browser to open. Go to %s yourself.", address)


def _starts(browser: str, address: str) -> bool:
    quiet = subprocess.DEVNULL
    with suppress(OSError):
        # In a session of its own, so that Ctrl-C here does not close the player's browser.
        process = subprocess.Popen(
            [browser, f"--app={address}"],
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        )
        try:
            return process.wait(_SECONDS_TO_FAIL) == 0
        except subprocess.TimeoutExpired:
            return True
    return False
