"""The panel alone, as an ordinary window that stays on top. It can take the keyboard."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QLineEdit

from draftbot.core.errors import DraftbotError
from draftbot.overlay.badges import Overlay
from draftbot.overlay.content import Content
from draftbot.overlay.feeds import Feed
from draftbot.overlay.qt.panel import Panel, label

_TEXT_SIZE = 14


class Mini:
    def __init__(self, feed: Feed) -> None:
        self._feed, self._content = feed, Content()
        self.panel, self._prompt, self.entry = Panel(), label(), QLineEdit()
        self.panel.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self.panel.set_text_size(_TEXT_SIZE)
        self.panel.column.addWidget(self._prompt)
        self.panel.column.addWidget(self.entry)
        self.entry.returnPressed.connect(self._type_pack)
        QShortcut(Qt.Key.Key_Escape, self.panel).activated.connect(self.panel.close)

    def show(self, content: Content, problem: str = "") -> None:
        self._content = content
        self._prompt.setText(escape(content.prompt))
        for part in (self._prompt, self.entry):
            part.setVisible(bool(content.prompt))
        self.entry.setFocus()
        self.panel.draw(Overlay(content), problem)
        self.panel.show()

    def _type_pack(self) -> None:
        try:
            self._feed.type_pack(self.entry.text())
            self.entry.clear()
        except DraftbotError as error:
            self.show(self._content, error.message)
