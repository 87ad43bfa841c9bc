"""The badges and the panel, kept on Arena's window."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QGuiApplication

from draftbot.core.errors import DraftbotError, explained
from draftbot.overlay.badges import overlay_of
from draftbot.overlay.content import PLAYING, Content
from draftbot.overlay.finding import Desktop
from draftbot.overlay.following import Tracker
from draftbot.overlay.grid import Nudge, Rectangle, outlines
from draftbot.overlay.languages import LANGUAGES
from draftbot.overlay.qt import style
from draftbot.overlay.qt.canvas import Canvas
from draftbot.overlay.qt.controls import Choice, Nudger
from draftbot.overlay.qt.panel import Panel, button
from draftbot.overlay.qt.screens import Stage, stage_of
from draftbot.overlay.settings import Settings, store_settings

NO_WINDOW = "Arena's window is not open, and the overlay waits for it."
READY = "The overlay shows during a draft or a game, while Arena is in front."
NO_DATABASE = "Arena's card database was not found, so the overlay shows its panel and no badges."

_BUSY_MS, _CALM_MS = 350, 1000
_LINES_IN_ARENA, _SMALLEST_TEXT = 72, 12
_VIEWS = {"list": "List", "columns": "Columns"}


class OnArena:
    def __init__(self, desktop: Desktop, settings: Settings, tell: Callable[[str], None]) -> None:
        self._desktop, self._settings, self._tell = desktop, settings, tell
        self._content: Content | None = None
        self._tracker, self._told, self._problem = Tracker(), "", ""
        self._area: Rectangle | None = None
        self._drawn: object = None
        self.canvas, self.panel = Canvas(), Panel()
        style.float_above(self.panel)
        self._fit = button("Fit", self._look)
        self._fit.setCheckable(True)
        self._fold = button("", lambda: self._change(is_folded=not self._settings.is_folded))
        self._view = Choice("Arena shows the pack as", _VIEWS, lambda v: self._change(view=v))
        self._language = Choice(
            "Arena's language, by which it sorts a pack",
            LANGUAGES,
            lambda c: self._change(language=c),
        )
        self._nudger = Nudger(self._nudge)
        for part in (self._fit, self._fold):
            self.panel.header.addWidget(part)
        for group in (self._view, self._nudger, self._language):
            self.panel.column.addWidget(group)
        self.panel.dropped.connect(self._remember_place)
        self._timer = QTimer(self.panel)
        self._timer.timeout.connect(self._look)

    def show(self, content: Content) -> None:
        self._content = content
        self._look()

    def _look(self) -> None:
        assert self._content
        content, sighting = self._content, self._desktop.find_arena()
        status = NO_WINDOW if not sighting else READY if content.database else NO_DATABASE
        if status != self._told:
            self._told = status
            self._tell(status)
        self._timer.start(_BUSY_MS if sighting and content.is_on_screen else _CALM_MS)
        area = self._area = self._tracker.area(sighting, time.monotonic())
        if not (area and content.is_on_screen):
            self._drawn = None
            self.panel.dragging.stop()
            self.canvas.hide()
            self.panel.hide()
            return
        stage = stage_of(area, QGuiApplication.screens())
        drawn = content, stage, self._settings, self._fit.isChecked(), self._problem
        if drawn != self._drawn:
            self._drawn = drawn
            self._draw(content, area, stage)
        for window in (self.canvas, self.panel):
            if window.isVisible():
                self._desktop.keep_above(int(window.winId()), window is self.canvas)

    def _draw(self, content: Content, area: Rectangle, stage: Stage) -> None:
        settings, is_open = self._settings, not self._settings.is_folded
        can_fit = is_open and content.state not in ("finished", PLAYING)
        is_fitting = can_fit and self._fit.isChecked()
        overlay = overlay_of(content, area.size, settings)
        cards = outlines(area.size, settings.view, settings.nudge(area.size))
        self.canvas.draw(stage, overlay.badges, cards if is_fitting else [])
        self._fit.setVisible(can_fit)
        self._fold.setText("–" if is_open else "+")
        self._view.mark(settings.view)
        self._language.mark(settings.language)
        self._view.setVisible(is_fitting)
        self._nudger.setVisible(is_fitting)
        # English is only a guess until the player has confirmed it.
        asks = overlay.needs_language or bool(overlay.badges and not settings.language)
        self._language.setVisible(is_fitting or (is_open and asks))
        self.panel.set_text_size(max(round(stage.area.height() / _LINES_IN_ARENA), _SMALLEST_TEXT))
        self.panel.draw(overlay, self._problem, settings.is_folded)
        if not self.panel.dragging.isActive():
            self._place_panel(stage, stage.place_of(cards[0]) | stage.place_of(cards[-1]))
        self.panel.show()

    def _place_panel(self, stage: Stage, cards: QRectF) -> None:
        """Where the player put it; or else beside the cards, or failing that below them."""
        area, panel, gap = stage.area, self.panel, stage.area.height() / 50
        corner = cards.topRight() + QPointF(gap, 0)
        if chosen := self._settings.panel.get(self._screen):
            corner = area.topLeft() + QPointF(chosen[0] * area.width(), chosen[1] * area.height())
        elif self._screen == PLAYING:
            # Arena has the stack and its buttons on the right, and the players' names in the corners.
            corner = QPointF(area.left() + gap / 2, area.center().y() - panel.height() / 2)
        elif corner.x() + panel.width() > area.right() and self._settings.view == "columns":
            corner = QPointF(area.right() - panel.width() - gap, cards.bottom() + gap)
        # It may be on another monitor, and that one may have been unplugged.
        screen = QGuiApplication.screenAt(corner.toPoint()) or stage.screen
        room = QRectF(screen.geometry())
        if panel.screen() is not screen:
            panel.setScreen(screen)
        panel.move(
            round(max(min(corner.x(), room.right() - panel.width()), room.left())),
            round(max(min(corner.y(), room.bottom() - panel.height()), room.top())),
        )

    @property
    def _screen(self) -> str:
        """The panel has a place for each."""
        return PLAYING if self._content and self._content.state == PLAYING else self._settings.view

    def _remember_place(self) -> None:
        if self._area:
            area = stage_of(self._area, QGuiApplication.screens()).area
            offset = QPointF(self.panel.pos()) - area.topLeft()
            place = round(offset.x() / area.width(), 4), round(offset.y() / area.height(), 4)
            self._change(panel=self._settings.panel | {self._screen: place})

    def _nudge(self, changed: Callable[[Nudge], Nudge]) -> None:
        if self._area:
            settings, size = self._settings, self._area.size
            nudge = changed(settings.nudge(size))
            self._change(nudges=settings.nudges | {settings.shape(size): nudge})

    def _change(self, **changes: Any) -> None:
        self._settings, self._problem, self._drawn = replace(self._settings, **changes), "", None
        try:
            store_settings(**changes)
        except (OSError, DraftbotError) as error:
            cause = explained(error) if isinstance(error, OSError) else error.message
            self._problem = f"This will not be remembered. {cause}"
        self._look()
