"""Finding Arena on macOS, from answers made up in the shape that Apple documents."""

import runpy
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest


def window(owner, x, y, width, height, layer=0, pid=7):
    bounds = {"X": float(x), "Y": float(y), "Width": float(width), "Height": float(height)}
    names = "OwnerName", "Layer", "OwnerPID", "Bounds"
    return {f"kCGWindow{n}": v for n, v in zip(names, (owner, layer, pid, bounds), strict=True)}


@pytest.fixture
def find(monkeypatch):
    kit, quartz, screen = MagicMock(), MagicMock(), MagicMock()
    for name, module in (("AppKit", kit), ("Quartz", quartz), ("objc", MagicMock())):
        monkeypatch.setitem(sys.modules, name, module)
    screen.frame().size = SimpleNamespace(width=1512, height=982)
    screen.safeAreaInsets().top = 32
    kit.NSScreen.screens.return_value = [screen]
    kit.NSWindow.frameRectForContentRect_styleMask_().size.height = 28
    kit.NSWorkspace.sharedWorkspace().frontmostApplication().processIdentifier.return_value = 7
    desktop = runpy.run_module("draftbot.overlay.finding.macos")["MacDesktop"]()

    def found(*windows):
        quartz.CGWindowListCopyWindowInfo.return_value = windows
        return desktop.find_arena()

    return found


def test_the_title_bar_is_left_out_unless_arena_fills_the_screen(find):
    assert find(window("MTGA", 100, 50, 1280, 748)) == ((100, 78, 1280, 720), True)
    assert find(window("MTGA", 0, 37, 1512, 945)) == ((0, 37, 1512, 945), True)


def test_only_arenas_main_window_counts(find):
    others = window("MTGA Helper", 0, 0, 900, 900), window("MTGA", 0, 0, 1512, 982, layer=25)
    assert find(*others) is None
    behind = find(
        *others, window("MTGA", 0, 0, 9, 40, pid=8), window("MTGA", 5, 5, 800, 628, pid=8)
    )
    assert behind == ((5, 33, 800, 600), False)
