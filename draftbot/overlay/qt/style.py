"""Colours and window flags that the badges and the panel share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

BACK, RAISED, LINE = "#14161c", "#2b3040", "#4a5168"
INK, FAINT, GOOD, ON_GOOD, WARM = "#f2f4f8", "#b4bccd", "#8cf0b8", "#04170d", "#f2c46d"


def float_above(window: QWidget) -> None:
    """Frameless, on top, out of the task bar, and never given the focus."""
    kinds, attributes = Qt.WindowType, Qt.WidgetAttribute
    window.setWindowFlags(
        kinds.Tool
        | kinds.FramelessWindowHint
        | kinds.NoDropShadowWindowHint
        | kinds.WindowStaysOnTopHint
        | kinds.WindowDoesNotAcceptFocus
        | kinds.X11BypassWindowManagerHint
    )
    window.setAttribute(attributes.WA_ShowWithoutActivating)
    window.setAttribute(attributes.WA_MacAlwaysShowToolWindow)
