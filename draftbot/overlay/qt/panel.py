"""The panel: the reason and where the pool is heading; after the draft the deck, and the tracker."""

import html
import re
from collections.abc import Callable, Iterable

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QFontMetrics, QGuiApplication, QMouseEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from draftbot.overlay.badges import ADVISED_MARK, BACK_MARK, Overlay, rank_mark
from draftbot.overlay.content import PLAYING, Content, LibraryRow, Rating
from draftbot.overlay.qt import style

_WIDTH_IN_LETTERS, _WIDTH_IN_A_GAME = 22, 18
_BESIDE_A_NAME = 6
"""Letters of a row that the margins, the copies and the chance take."""
_LIBRARY_ROWS, _LONGEST_WORD = 24, 16
_DRAG_MS = 15
_ROWS, _NOTICES = 6, 3
_COPY, _COPIED_MS = "Copy the deck for Arena", 3000
_SHEET = f"""
    * {{ color: {style.INK}; font-size: SIZEpx; }}
    Panel {{ background: {style.BACK}; border: 1px solid {style.LINE}; }}
    QPushButton, QLineEdit {{
        background: {style.RAISED}; border: none; border-radius: 0.2em; padding: 0.2em 0.4em;
    }}
    QPushButton:hover {{ background: {style.LINE}; }}
    QPushButton:checked, #copy {{ background: {style.GOOD}; color: {style.ON_GOOD}; }}
"""


def escape(text: str) -> str:
    """A label cannot break a word, so a very long one would push all else out of the panel."""
    return html.escape(re.sub(rf"\S{{{_LONGEST_WORD}}}(?=\S)", "\\g<0>\u200b", text))


def button(text: str, action: Callable[[], object]) -> QPushButton:
    made = QPushButton(text)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.clicked.connect(lambda _checked=False: action())
    return made


def label(text: str = "") -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.RichText)
    made.setWordWrap(True)
    made.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    return made


class Panel(QFrame):
    """Its owner adds controls to `header` and `column`."""

    dropped = Signal()
    """The player has dragged it somewhere."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("draftbot")
        # Windows may not tell a window without the focus of a pointer that has left it.
        self._grip, self.dragging = QPoint(), QTimer(self, interval=_DRAG_MS)
        self.dragging.timeout.connect(lambda: self.move(QCursor.pos() - self._grip))
        self.setMouseTracking(True)
        self._deck_list, self._text_size, self._letters = "", 0, _WIDTH_IN_LETTERS
        self._heading, self._body, self._copy = label(), label(), button(_COPY, self._copy_deck)
        self._copy.setObjectName("copy")
        self.column, self.header = QVBoxLayout(self), QHBoxLayout()
        self.header.addWidget(self._heading, 1)
        self.column.addLayout(self.header)
        self.column.addWidget(self._body)
        self.column.addWidget(self._copy)

    def set_text_size(self, pixels: int) -> None:
        if pixels != self._text_size:
            self._text_size = pixels
            self.setStyleSheet(_SHEET.replace("SIZE", str(pixels)))
            self.column.setContentsMargins(*[pixels * 2 // 3] * 4)
            self.column.setSpacing(pixels // 3)

    def draw(self, overlay: Overlay, problem: str = "", is_folded: bool = False) -> None:
        content = overlay.content
        heading = _colored(content.heading or "draftbot", style.FAINT)
        self._heading.setText(f"<b>{escape(content.title)}</b>" if is_folded else heading)
        self._letters = _WIDTH_IN_A_GAME if content.state == PLAYING else _WIDTH_IN_LETTERS
        self._body.ensurePolished()
        room = (self._letters - _BESIDE_A_NAME) * self._text_size
        library = _library(content.library, self._body.fontMetrics(), room)
        self._body.setText(_body(overlay, library, problem, self._text_size))
        self._body.setVisible(not is_folded)
        self._deck_list = content.deck_list
        self._copy.setVisible(bool(content.deck_list) and not is_folded)
        self.fit()

    def fit(self) -> None:
        for part in self.findChildren(QWidget):
            part.ensurePolished()
        for layout in self.findChildren(QLayout):
            layout.invalidate()
        width = self._letters * self._text_size
        self.setFixedSize(width, self.column.totalHeightForWidth(width))

    def _copy_deck(self) -> None:
        QGuiApplication.clipboard().setText(self._deck_list)
        self._copy.setText("Copied")
        QTimer.singleShot(_COPIED_MS, self, lambda: self._copy.setText(_COPY))

    def mousePressEvent(self, event: QMouseEvent) -> None:  # noqa: N802
        self._grip = event.globalPosition().toPoint() - self.pos()
        self.dragging.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:  # noqa: N802
        if not event.buttons():
            self.mouseReleaseEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:  # noqa: N802
        if self.dragging.isActive():
            self.dragging.stop()
            self.move(event.globalPosition().toPoint() - self._grip)
            self.dropped.emit()


def _colored(text: str, color: str) -> str:
    return f'<span style="color: {color}">{escape(text)}</span>' if text else ""


def _body(overlay: Overlay, library: str, problem: str, size: int) -> str:
    content = overlay.content
    title = f'<b style="font-size: {size * 5 // 4}px">{_colored(content.title, style.GOOD)}</b>'
    warnings = [problem, overlay.doubt, *content.notices[:_NOTICES]]
    if (more := len(content.notices) - _NOTICES) > 0:
        warnings.append(f"And {more} more.")
    legend = _colored(_legend(overlay), style.FAINT)
    parts = [
        title,
        escape(content.reason[:1].upper() + content.reason[1:]),
        "" if overlay.badges else _ranking(content.ratings),
        _deck(content),
        library and f'<div style="font-size: {size * 7 // 8}px">{library}</div>',
        *(
            f"{_colored(name, style.FAINT)}&nbsp; {escape(text)}"
            for name, text in content.lines.items()
        ),
        *(_colored(text, style.WARM) for text in warnings),
        legend and f'<span style="font-size: {size * 7 // 8}px">{legend}</span>',
    ]
    gap = f'<div style="margin-top: {size // 3}px">'
    return "".join(f"{gap}{part}</div>" for part in parts if part)


def _legend(overlay: Overlay) -> str:
    ratings = overlay.content.ratings
    # The reason has percentages of other kinds.
    where = "A badge's" if overlay.badges else "The list's"
    sentences = {
        f"{where} % is your deck's expected win rate.": any(rating.figure for rating in ratings),
        "Ranks from 2 go by people's picks.": any((rating.rank or 0) > 2 for rating in ratings),
        f"{BACK_MARK} may well come back.": any(rating.comes_back for rating in ratings),
        "If a badge names another card, press Fit.": bool(overlay.badges),
    }
    return " ".join(text for text, applies in sentences.items() if applies)


def _ranking(ratings: Iterable[Rating]) -> str:
    """In place of the badges."""
    distinct = {rating.card: rating for rating in sorted(ratings, key=lambda r: r.is_advised)}
    best = sorted(distinct.values(), key=lambda r: (not r.is_advised, r.rank is None, r.rank))
    return _table(
        f"<td>{rank_mark(rating.rank, rating.is_advised)}&nbsp;</td>"
        f'<td width="100%">{f"<b>{ADVISED_MARK}</b> " * rating.is_advised}{escape(rating.card)}'
        f"{_colored(f' {BACK_MARK}', style.WARM) * rating.comes_back}</td>"
        f"<td>{rating.figure}</td>"
        for rating in best[:_ROWS]
    )


def _deck(content: Content) -> str:
    return _table(
        f'<td align="right">{copies}&nbsp;</td><td width="100%">{escape(name)}</td>'
        for name, copies in content.deck.items()
    )


def _library(rows: list[LibraryRow], metrics: QFontMetrics, room: int) -> str:
    """A line for each card, since the panel covers a part of the game."""
    table = _table(
        f'<td align="right">{row.copies}&nbsp;</td><td width="100%" style="white-space: pre">'
        f"{html.escape(metrics.elidedText(row.card, Qt.TextElideMode.ElideRight, room))}</td>"
        f'<td align="right">{row.chance}</td>'
        for row in rows[:_LIBRARY_ROWS]
    )
    more = len(rows) - _LIBRARY_ROWS
    return table + (
        _colored(f"And {more} more on draftbot's page.", style.FAINT) if more > 0 else ""
    )


def _table(rows: Iterable[str]) -> str:
    cells = "".join(f"<tr>{row}</tr>" for row in rows)
    return cells and f'<table width="100%" cellspacing="0">{cells}</table>'
