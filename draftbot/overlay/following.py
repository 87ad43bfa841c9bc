"""When Arena's window may be drawn on."""

from draftbot.overlay.finding import Sighting
from draftbot.overlay.grid import Rectangle, Size

_SETTLING_SECONDS = 0.15


class Tracker:
    """After a resize or a change of scale, Arena needs a moment to lay its cards out again."""

    def __init__(self) -> None:
        self._size: Size | None = None
        self._settled_at = 0.0

    def area(self, sighting: Sighting | None, now: float) -> Rectangle | None:
        """None unless Arena is in front and its size has held."""
        if not (sighting and sighting.is_in_front and min(sighting.area.size) > 0):
            self._size = None
            return None
        if self._size not in (None, sighting.area.size):
            self._settled_at = now + _SETTLING_SECONDS
        self._size = sighting.area.size
        return sighting.area if now >= self._settled_at else None
