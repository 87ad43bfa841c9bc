"""The window that holds the badges and the outlines. Every click passes through it."""

from collections.abc import Sequence
from functools import reduce

from PySide6.QtCore import QMargins, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from draftbot.overlay.badges import ADVISED_MARK, BACK_MARK, Badge, rank_mark
from draftbot.overlay.grid import Rectangle
from draftbot.overlay.qt import style
from draftbot.overlay.qt.screens import Stage

_TOP_LINE = 0.56
_OUTLINE = 3
_LEFT, _RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


class Canvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        style.float_above(self)
        self.setWindowFlag(Qt.WindowType.WindowTransparentForInput)
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setWindowTitle("draftbot badges")
        self._badges: list[tuple[Badge, QRectF]] = []
        self._outlines: list[QRectF] = []

    def draw(self, stage: Stage, badges: Sequence[Badge], outlines: Sequence[Rectangle]) -> None:
        places = [stage.place_of(Rectangle(b.x, b.y, b.width, b.height)) for b in badges]
        cards = [*map(stage.place_of, outlines)]
        if not (places or cards):
            self.hide()
            return
        whole = reduce(QRectF.united, [*places, *cards]).toAlignedRect()
        shift = -QPointF(whole.topLeft())
        self._badges = [(b, at.translated(shift)) for b, at in zip(badges, places, strict=True)]
        self._outlines = [card.translated(shift) for card in cards]
        if self.screen() is not stage.screen:
            self.setScreen(stage.screen)
        self.setGeometry(whole)
        self.setMask(self._painted())
        self.update()
        self.show()

    def _painted(self) -> QRegion:
        """Without a compositor, X11 would paint the rest black."""
        region, border = QRegion(), QMargins(*[_OUTLINE] * 4)
        for card in map(QRectF.toRect, self._outlines):
            region += QRegion(card) - QRegion(card.marginsRemoved(border))
        for _, place in self._badges:
            region += place.toAlignedRect()
        return region

    def paintEvent(self, event: QPaintEvent) -> None:  # noqa: N802
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(style.WARM), 2 * _OUTLINE))
            for card in self._outlines:
                painter.drawRect(card)
            for badge, place in self._badges:
                _paint(painter, badge, place)


def _paint(painter: QPainter, badge: Badge, place: QRectF) -> None:
    """The advised card's is the only light one, and the only one with a word."""
    unit, is_advised = place.height(), badge.is_advised
    back, ink = (style.GOOD, style.ON_GOOD) if is_advised else (style.BACK, style.INK)
    edge = max(unit / 24, 1)
    painter.setPen(QPen(QColor("white" if is_advised else style.LINE), edge))
    painter.setBrush(QColor(back))
    painter.drawRoundedRect(
        place.adjusted(edge / 2, edge / 2, -edge / 2, -edge / 2), unit / 9, unit / 9
    )
    inside = place.adjusted(unit / 7, unit / 20, -unit / 7, -unit / 16)
    top = inside.adjusted(0, 0, 0, -inside.height() * (1 - _TOP_LINE))
    bottom = inside.adjusted(0, inside.height() * _TOP_LINE, 0, 0)
    rank = rank_mark(badge.rank, is_advised)
    taken = _write(painter, top, badge.figure, _RIGHT, unit * 0.38, ink)
    top.setRight(top.right() - taken - unit / 8)
    lead = f"{rank} {ADVISED_MARK}".strip() if is_advised else rank
    taken = _write(painter, top, lead, _LEFT, unit * 0.46, ink, is_bold=True)
    if badge.comes_back:
        top.setLeft(top.left() + taken + unit / 7)
        _write(painter, top, BACK_MARK, _LEFT, unit * 0.5, style.WARM, is_bold=True)
    _write(painter, bottom, badge.name, _LEFT, unit * 0.3, ink if is_advised else style.FAINT)


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    side: Qt.AlignmentFlag,
    size: float,
    color: str,
    is_bold: bool = False,
) -> float:
    """Smaller if it would not fit. Gives the width that it took."""
    font = QFont(painter.font())
    font.setBold(is_bold)
    for pixels in range(max(round(size), 1), 0, -1):
        font.setPixelSize(pixels)
        if (width := QFontMetricsF(font).horizontalAdvance(text)) <= box.width():
            break
    painter.setFont(font)
    painter.setPen(QColor(color))
    painter.drawText(box, side | Qt.TextFlag.TextDontClip, text)
    return width
