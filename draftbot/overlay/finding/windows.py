"""Arena's window on Windows. Qt declares the process aware of each monitor's scale."""

import ctypes
import sys
from ctypes import byref, wintypes

from draftbot.overlay.finding import TITLE, Sighting
from draftbot.overlay.grid import Rectangle

assert sys.platform == "win32"

_CLASS = "UnityWndClass"
_TOPMOST, _EXTENDED_STYLE, _NEVER_ACTIVE = -1, -20, 0x08000000
_NO_SIZE, _NO_MOVE, _NO_ACTIVATE = 0x1, 0x2, 0x10


class WindowsDesktop:
    def __init__(self) -> None:
        self._user = ctypes.WinDLL("user32")
        self._user.FindWindowW.restype = self._user.GetForegroundWindow.restype = wintypes.HWND

    def find_arena(self) -> Sighting | None:
        user, client, corner = self._user, wintypes.RECT(), wintypes.POINT()
        window = wintypes.HWND(user.FindWindowW(_CLASS, TITLE))
        if not (user.GetClientRect(window, byref(client)) and user.IsWindowVisible(window)):
            return None
        user.ClientToScreen(window, byref(corner))
        is_in_front = user.GetForegroundWindow() == window.value and not user.IsIconic(window)
        return Sighting(Rectangle(corner.x, corner.y, client.right, client.bottom), is_in_front)

    def keep_above(self, window: int, lets_clicks_through: bool) -> None:
        """A borderless full-screen window pushes even a topmost one back."""
        user, ours = self._user, wintypes.HWND(window)
        if not (style := user.GetWindowLongW(ours, _EXTENDED_STYLE)) & _NEVER_ACTIVE:
            user.SetWindowLongW(ours, _EXTENDED_STYLE, style | _NEVER_ACTIVE)
        flags = _NO_SIZE | _NO_MOVE | _NO_ACTIVATE
        user.SetWindowPos(ours, wintypes.HWND(_TOPMOST), 0, 0, 0, 0, flags)
