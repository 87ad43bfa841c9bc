"""Arena's window on macOS. A window's owner and frame can be read without any permission."""

from ctypes import c_void_p

import AppKit
import objc
import Quartz

from draftbot.overlay.finding import TITLE, Sighting
from draftbot.overlay.grid import Rectangle


class MacDesktop:
    def __init__(self) -> None:
        # With an icon in the Dock, it could not float over another program's full screen.
        AppKit.NSApplication.sharedApplication().setActivationPolicy_(
            AppKit.NSApplicationActivationPolicyAccessory
        )

    def find_arena(self) -> Sighting | None:
        listed = Quartz.CGWindowListCopyWindowInfo(
            Quartz.kCGWindowListOptionOnScreenOnly, Quartz.kCGNullWindowID
        )
        windows = [
            (Rectangle(*(round(bounds[key]) for key in ("X", "Y", "Width", "Height"))), window)
            for window in listed or ()
            if window.get("kCGWindowOwnerName") == TITLE and window["kCGWindowLayer"] == 0
            for bounds in [window["kCGWindowBounds"]]
        ]
        if not windows:
            return None
        frame, window = max(windows, key=lambda found: found[0].width * found[0].height)
        front = AppKit.NSWorkspace.sharedWorkspace().frontmostApplication()
        is_in_front = bool(front) and front.processIdentifier() == window["kCGWindowOwnerPID"]
        bar = 0 if _fills_a_screen(frame) else _title_bar_height()
        return Sighting(frame._replace(y=frame.y + bar, height=frame.height - bar), is_in_front)

    def keep_above(self, window: int, lets_clicks_through: bool) -> None:
        """Qt's own flag still swallows clicks, and a click on its panel would take the focus."""
        native = objc.objc_object(c_void_p=c_void_p(window)).window()
        native.setIgnoresMouseEvents_(lets_clicks_through)
        if not native.styleMask() & AppKit.NSWindowStyleMaskNonactivatingPanel:
            native.setStyleMask_(native.styleMask() | AppKit.NSWindowStyleMaskNonactivatingPanel)
        native.setCollectionBehavior_(
            AppKit.NSWindowCollectionBehaviorCanJoinAllSpaces
            | AppKit.NSWindowCollectionBehaviorFullScreenAuxiliary
        )


def _fills_a_screen(frame: Rectangle) -> bool:
    """All of it, or all that is below its notch."""
    return any(
        frame.width == size.width and frame.height >= size.height - screen.safeAreaInsets().top - 8
        for screen in AppKit.NSScreen.screens()
        for size in [screen.frame().size]
    )


def _title_bar_height() -> int:
    frame = AppKit.NSWindow.frameRectForContentRect_styleMask_(
        ((0, 0), (100, 0)), AppKit.NSWindowStyleMaskTitled
    )
    return int(frame.size.height)
