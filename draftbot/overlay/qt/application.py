"""Qt's event loop, fed from a thread that waits for news."""

import os
import signal
import sys
import threading
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from draftbot.overlay.content import Content
from draftbot.overlay.feeds import AppStoppedError, Feed
from draftbot.overlay.finding import this_desktop
from draftbot.overlay.qt.mini import Mini
from draftbot.overlay.qt.on_arena import OnArena
from draftbot.overlay.settings import Settings

_SIGNAL_CHECK_MS = 500


class _News(QObject):
    arrived = Signal(object)
    ended = Signal()

    def __init__(self, feed: Feed, parent: QObject) -> None:
        super().__init__(parent)
        self._feed, self._telling, self._is_wanted = feed, threading.Lock(), True
        self.error: Exception | None = None

    def follow(self) -> None:
        version, shown = 0, None
        try:
            while self._is_wanted:
                version, content = self._feed.after(version)
                with self._telling:
                    if content != shown and self._is_wanted:
                        self.arrived.emit(shown := content)
        except Exception as error:
            # Old badges must not stay on a new pack, whatever went wrong.
            with self._telling:
                if self._is_wanted:
                    self.error = None if isinstance(error, AppStoppedError) else error
                    self.ended.emit()

    def stop(self) -> None:
        """From now on the thread leaves Qt alone."""
        with self._telling:
            self._is_wanted = False


def run(
    feed: Feed, settings: Settings | None, tell: Callable[[str], None], fail: Callable[[str], None]
) -> None:
    def on_message(kind: QtMsgType, _: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            hint = " (it needs a display, and libxcb-cursor0)" * (sys.platform == "linux")
            fail(f"Qt cannot open a window{hint}." if "platform plugin" in text else text)
            os._exit(2)

    qInstallMessageHandler(on_message)
    if settings:
        # Or it would come to the front as it starts.
        os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"
    # Wayland lets no window choose its place, and Arena runs under XWayland.
    platform = ["-platform", "xcb"] if settings and sys.platform == "linux" else []
    # It has colours of its own, and under Wine asking for the desktop's ends the process.
    QApplication.setDesktopSettingsAware(False)
    application = QApplication(["draftbot", *platform])
    application.setStyle("Fusion")
    application.setFont(QFont(["Segoe UI", application.font().family()]))
    application.setQuitOnLastWindowClosed(not settings)
    windows = OnArena(this_desktop(), settings, tell) if settings else Mini(feed)

    def show(content: Content) -> None:
        windows.show(content)

    news = _News(feed, application)
    news.arrived.connect(show, Qt.ConnectionType.QueuedConnection)
    news.ended.connect(application.exit, Qt.ConnectionType.QueuedConnection)
    if (usual_handler := signal.getsignal(signal.SIGINT)) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: application.exit())
    # Python handles a signal only when it gets to run.
    timer = QTimer(application, interval=_SIGNAL_CHECK_MS)
    timer.timeout.connect(lambda: None)
    timer.start()
    threading.Thread(target=news.follow, daemon=True).start()
    application.exec()
    # Left to Python's own exit, Qt is taken apart in any order, and now and then crashes.
    news.stop()
    signal.signal(signal.SIGINT, usual_handler)
    application.shutdown()
    qInstallMessageHandler(None)
    if news.error:
        raise news.error
