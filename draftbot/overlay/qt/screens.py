"""From the desktop's own coordinates to Qt's, which are scaled differently on each monitor."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QScreen

from draftbot.overlay.grid import Rectangle


class Stage(NamedTuple):
    """Arena's client area, in Qt's coordinates."""

    area: QRectF
    scale: float
    """Arena's pixels in one of Qt's."""
    screen: QScreen

    def place_of(self, part: Rectangle) -> QRectF:
        """On the desktop, of a part that is given in Arena's pixels."""
        x, y, width, height = (length / self.scale for length in part)
        return QRectF(self.area.topLeft() + QPointF(x, y), QRectF(0, 0, width, height).size())


def stage_of(area: Rectangle, screens: Sequence[QScreen]) -> Stage:
    """Qt leaves a monitor's top left corner where it is, and scales from there."""

    def overlap(screen: QScreen) -> int:
        place = screen.geometry()
        shared = QRect(place.topLeft(), place.size() * _scale(screen)) & QRect(*area)
        return shared.width() * shared.height()

    screen = max(screens, key=overlap)
    scale, origin = _scale(screen), QPointF(screen.geometry().topLeft())
    corner = origin + (QPointF(area.x, area.y) - origin) / scale
    place = QRectF(corner.x(), corner.y(), area.width / scale, area.height / scale)
    return Stage(place, scale, screen)


def _scale(screen: QScreen) -> float:
    return 1 if sys.platform == "darwin" else screen.devicePixelRatio()
