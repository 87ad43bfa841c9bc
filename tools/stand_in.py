"""A window named as Arena's that draws a pack at the measured places, and a hand to try it with.

It runs on X11 and Windows, in a process of its own, and shares no code with the overlay.
"""

import ctypes
import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from ctypes.util import find_library
from functools import partial
from importlib.util import find_spec
from itertools import product

_NEEDED = ("Xvfb", "openbox") if sys.platform == "linux" else ()


def what_is_missing():
    if sys.platform == "darwin":
        return "a stand-in for macOS, where a window is known by its program's name"
    libraries = ("PySide6", "Xlib") if _NEEDED else ("PySide6",)
    missing = [name for name in libraries if not find_spec(name)]
    if _NEEDED and not find_library("xcb-cursor"):
        missing.append("libxcb-cursor0")
    return ", ".join([*missing, *(name for name in _NEEDED if not shutil.which(name))])


def until(condition, seconds=90, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not come about"
        time.sleep(pause)
    return found


@contextmanager
def running(*command, **options):
    with subprocess.Popen([*map(str, command)], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def desktop(width, height):
    """Gives the variables that lead to it. On Windows it is the real one."""
    if not _NEEDED:
        yield {}
        return
    from Xlib.display import Display

    with ExitStack() as stack:
        screen = "-screen", "0", f"{width}x{height}x24"
        server = stack.enter_context(
            running(
                *("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen),
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        )
        variables = {"DISPLAY": f":{int(server.stdout.readline())}"}
        stack.enter_context(
            running("openbox", env=os.environ | variables, stdout=subprocess.DEVNULL)
        )
        display = Display(variables["DISPLAY"])
        stack.callback(display.close)
        listed = display.get_atom("_NET_CLIENT_LIST")
        until(lambda: listed in display.screen().root.list_properties())
        yield variables


@contextmanager
def stand_in(variables):
    """Gives an object with the methods of `_Arena`."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=[theirs, variables], daemon=True)
    process.start()
    theirs.close()

    def call(name, *arguments):
        ours.send((name, arguments))
        if isinstance(answer := ours.recv(), Exception):
            raise answer
        return answer

    try:
        yield type("StandIn", (), {"__getattr__": lambda _, name: partial(call, name)})()
    finally:
        process.kill()
        process.join()


def card_place(at, width, height):
    row, column = divmod(at, 5)
    left = width / 2 + height * (-0.62883 + 0.18162 * column)
    sides = left, height * (0.17351 + 0.24779 * row), height * 0.15710, height * 0.21482
    return tuple(map(round, sides))


class _X11:
    def __init__(self, window):
        from Xlib.display import Display

        self._window, self._display = window, Display()
        window.setTitle("MTGA")

    def place(self, x, y, width, height):
        self._window.setGeometry(x, y, width, height)
        self._window.show()

    def activate(self):
        self._window.requestActivate()

    def has_focus(self):
        return self._display.get_input_focus().focus == self._resource(self._window.winId())

    def _resource(self, number):
        return self._display.create_resource_object("window", int(number))

    def point(self, x, y, is_down):
        from Xlib import X

        self._display.xtest_fake_input(X.MotionNotify, x=x, y=y)
        if is_down is not None:
            self._display.xtest_fake_input(X.ButtonPress if is_down else X.ButtonRelease, 1)
        self._display.sync()

    def shown(self, title):
        from Xlib import X, error

        root = self._display.screen().root
        managed = root.get_full_property(self._display.get_atom("_NET_CLIENT_LIST"), 0).value
        for window in (*root.query_tree().children, *map(self._resource, managed)):
            try:
                if (
                    window.get_wm_name() == title
                    and window.get_attributes().map_state == X.IsViewable
                ):
                    place = window.get_geometry()
                    return place.x, place.y, place.width, place.height
            except error.XError:
                continue
        return None


class _Windows:
    """Qt names its own window classes, so its window goes inside one of Unity's class."""

    def __init__(self, window):
        from ctypes import wintypes

        from PySide6.QtGui import QWindow

        self._window, self._user = window, ctypes.WinDLL("user32")
        user, self._handle = self._user, wintypes.HWND
        for function in (user.CreateWindowExW, user.GetForegroundWindow, user.FindWindowW):
            function.restype = wintypes.HWND
        name = ctypes.create_unicode_buffer("UnityWndClass")
        procedure = ctypes.cast(user.DefWindowProcW, ctypes.c_void_p)
        # A WNDCLASSW, as nine words.
        user.RegisterClassW((ctypes.c_void_p * 9)(0, procedure, *[0] * 6, ctypes.addressof(name)))
        self._style = 0xCF0000
        made = user.CreateWindowExW(0, name, "MTGA", self._style, 0, 0, 99, 99, *[None] * 4)
        self._frame, self._parent = wintypes.HWND(made), QWindow.fromWinId(made)
        window.setParent(self._parent)

    def place(self, x, y, width, height):
        frame = ctypes.wintypes.RECT(x, y, x + width, y + height)
        self._user.AdjustWindowRect(ctypes.byref(frame), self._style, False)
        sides = frame.left, frame.top, frame.right - frame.left, frame.bottom - frame.top
        self._user.SetWindowPos(self._frame, None, *sides, 0x40)
        self._window.setGeometry(0, 0, width, height)
        self._window.show()

    def activate(self):
        self._user.SetForegroundWindow(self._frame)

    def has_focus(self):
        return self._user.GetForegroundWindow() == self._frame.value

    def point(self, x, y, is_down):
        self._user.SetCursorPos(x, y)
        self._user.mouse_event({None: 0x1, True: 0x2, False: 0x4}[is_down], 0, 0, 0, None)

    def shown(self, title):
        window, place = self._handle(self._user.FindWindowW(None, title)), ctypes.wintypes.RECT()
        if not (
            self._user.IsWindowVisible(window)
            and self._user.GetWindowRect(window, ctypes.byref(place))
        ):
            return None
        return place.left, place.top, place.right - place.left, place.bottom - place.top


def _serve(pipe, variables):
    os.environ.update(variables, QT_ENABLE_HIGHDPI_SCALING="0")
    from PySide6.QtCore import QPoint, QRect, Qt, QTimer
    from PySide6.QtGui import QColor, QGuiApplication, QPainter, QRasterWindow

    class _Arena(QRasterWindow):
        def __init__(self):
            super().__init__()
            self._names, self._clicks, self._other = [], [], QRasterWindow()
            self._system = (_Windows if sys.platform == "win32" else _X11)(self)
            for name in ("place", "activate", "has_focus", "point", "shown"):
                setattr(self, name, getattr(self._system, name))

        def deal(self, names):
            self._names = names
            self.update()

        def area(self):
            return *self.mapToGlobal(QPoint(0, 0)).toTuple(), self.width(), self.height()

        def clicks(self):
            return self._clicks

        def open_another_window(self):
            self._other.setGeometry(5, 30, 60, 20)
            self._other.show()
            self._other.requestActivate()

        def color_at(self, x, y):
            """The commonest near by, so that a letter does not count."""
            picture = self.screen().grabWindow(0, x - 20, y - 6, 40, 12).toImage()
            pixels = Counter(picture.pixel(*place) for place in product(range(0, 40, 2), range(12)))
            return QColor(pixels.most_common(1)[0][0]).name()

        def photograph(self, path):
            return QGuiApplication.primaryScreen().grabWindow(0).save(str(path))

        def mousePressEvent(self, event):  # noqa: N802
            self._clicks.append(event.position().toPoint().toTuple())

        def paintEvent(self, event):  # noqa: N802
            with QPainter(self) as painter:
                painter.fillRect(0, 0, self.width(), self.height(), QColor("#3b3229"))
                font = painter.font()
                font.setPixelSize(max(self.height() // 80, 1))
                painter.setFont(font)
                for at, name in enumerate(self._names):
                    card = QRect(*card_place(at, self.width(), self.height()))
                    edge = card.height() // 9
                    painter.fillRect(card, QColor("#d8d2c0"))
                    art = card.adjusted(edge // 3, edge, -edge // 3, -4 * edge)
                    painter.fillRect(art, QColor.fromHsv(47 * at % 360, 110, 170))
                    painter.drawText(
                        card.adjusted(edge // 3, edge // 4, 0, 0), Qt.TextSingleLine, name
                    )

    def answer():
        while pipe.poll():
            name, arguments = pipe.recv()
            try:
                pipe.send(getattr(arena, name)(*arguments))
            except Exception as error:
                pipe.send(RuntimeError(repr(error)))

    QGuiApplication.setDesktopSettingsAware(False)
    application = QGuiApplication(["stand-in"])
    arena, timer = _Arena(), QTimer(interval=4, timeout=answer)
    timer.start()
    application.exec()
