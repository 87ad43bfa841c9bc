"""Arena's window under X11 or XWayland, where Wine and Proton put it."""

from contextlib import suppress
from typing import Any

from Xlib import X, display, error

from draftbot.core.errors import DraftbotError
from draftbot.overlay.finding import TITLE, Sighting
from draftbot.overlay.grid import Rectangle

_WINE_CLASSES = ("mtga.exe", "steam_app_")


class X11Desktop:
    def __init__(self) -> None:
        try:
            self._display = display.Display()
        except (error.DisplayError, OSError) as failure:
            raise DraftbotError(f"the overlay cannot open the display ({failure}).") from failure
        self._root = self._display.screen().root
        self._arena: Any = None
        self._listed: list[int] = []

    def find_arena(self) -> Sighting | None:
        listed = self._listed_in("_NET_CLIENT_LIST")
        if self._arena is None or listed != self._listed:
            self._arena, self._listed = self._search(listed), listed
        try:
            return self._sighting(self._arena) if self._arena else None
        except error.XError:
            self._arena = None
            return None

    def keep_above(self, window: int, lets_clicks_through: bool) -> None:
        """A window manager raises Arena over the windows that it does not manage."""
        ours = self._display.create_resource_object("window", window)
        ours.configure(stack_mode=X.Above, onerror=error.CatchError())
        self._display.flush()

    def _listed_in(self, name: str) -> list[int]:
        found = self._root.get_full_property(self._display.get_atom(name), X.AnyPropertyType)
        return list(found.value) if found else []

    def _search(self, listed: list[int]) -> Any:
        """A folder's window may have the same title, so one of Wine's goes first."""
        named = []
        for number in listed:
            window = self._display.create_resource_object("window", number)
            with suppress(error.XError):  # It has just been closed.
                if window.get_wm_name() in (TITLE, TITLE.encode()):
                    kind = (window.get_wm_class() or [""])[-1].lower()
                    named.append((kind.startswith(_WINE_CLASSES), number, window))
        return max(named)[-1] if named else None

    def _sighting(self, window: Any) -> Sighting:
        size, corner = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        is_in_front = (
            self._listed_in("_NET_ACTIVE_WINDOW")[:1] == [window.id]
            and window.get_attributes().map_state == X.IsViewable
        )
        return Sighting(Rectangle(corner.x, corner.y, size.width, size.height), is_in_front)
