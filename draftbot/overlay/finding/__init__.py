"""Finding Arena's window. Nothing is read of it but its name and its rectangle."""

import sys
from typing import NamedTuple, Protocol

from draftbot.overlay.grid import Rectangle

TITLE = "MTGA"


class Sighting(NamedTuple):
    area: Rectangle
    """The client area on the desktop: in points on macOS, and elsewhere in physical pixels."""
    is_in_front: bool


class Desktop(Protocol):
    def find_arena(self) -> Sighting | None: ...

    def keep_above(self, window: int, lets_clicks_through: bool) -> None:
        """Whatever this system needs besides Qt's flags, for one of our windows that is showing."""


def this_desktop() -> Desktop:
    """Raises DraftbotError."""
    if sys.platform == "win32":
        from draftbot.overlay.finding.windows import WindowsDesktop as Found  # noqa: PLC0415 (one system)
    elif sys.platform == "darwin":
        from draftbot.overlay.finding.macos import MacDesktop as Found  # noqa: PLC0415 (one system)
    else:
        from draftbot.overlay.finding.x11 import X11Desktop as Found  # noqa: PLC0415 (one system)
    return Found()
