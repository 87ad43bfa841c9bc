"""The whole program on a display with a window manager, over a stand-in for Arena's window."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from draftbot.overlay.settings import stored_settings
from tests.overlay.conftest import ON_SCREEN, pack_lines
from tests.table.arena import append
from tests.table.conftest import Site
from tools.stand_in import card_place, desktop, running, stand_in, until, what_is_missing

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(bool(what_is_missing()), reason=f"needs {what_is_missing()}"),
]

BADGES, PANEL = "draftbot badges", "draftbot"
LIGHT, DARK = "#8cf0b8", "#14161c"
# Compiling the engine would only cost time. A file, since the app's children import it again.
APP = """
if __name__ == "__main__":
    from draftbot.cli.app import main
    from draftbot.web import server
    server.prepare_engine = lambda *_: []
    main()
"""


@pytest.fixture(scope="module")
def display():
    with desktop(1280, 800) as variables:
        yield variables


@pytest.fixture
def arena(display):
    with stand_in(display) as window:
        window.deal(ON_SCREEN)
        yield window


@pytest.fixture
def start(display, tmp_path):
    with ExitStack() as stack:

        def started(*arguments, **variables):
            nobody = {"HOME": str(tmp_path), "LANG": "C.UTF-8"}
            environment = os.environ | display | nobody | variables
            command = running(
                sys.executable, *arguments, env=environment, stderr=subprocess.PIPE, text=True
            )
            return stack.enter_context(command)

        yield started


def bring_up(arena, *place):
    arena.place(*place)
    until(lambda: arena.activate() or (arena.has_focus() and arena.area()[2:] == place[2:]))


def drag(arena, start, end):
    for place, is_down in ((start, None), (start, True), (end, None), (end, False)):
        arena.point(*place, is_down)
        time.sleep(0.3)


def on_card(arena, at):
    """The middle of its badge."""
    left, top, *size = arena.area()
    x, y, width, height = card_place(at, *size)
    return left + x + width // 2, top + y + round(0.25 * height)


def covers_the_pack(arena):
    left, top, *size = arena.area()
    (x, y, width, height), last = card_place(0, *size), card_place(14, *size)
    found = arena.shown(BADGES)
    return found and (
        0 < found[0] - left - x < 0.1 * width
        and 0 < found[1] - top - y < 0.2 * height
        and 0 < left + last[0] + width - found[0] - found[2] < 0.1 * width
    )


@pytest.mark.parametrize("scale", ["1", "1.5"])
def test_the_badges_follow_arena_and_never_take_its_clicks_or_its_focus(
    arena, start, options, log, run, scale
):
    overlay = start("-m", "draftbot", "overlay", *options, QT_SCALE_FACTOR=scale)
    assert (
        overlay.stderr.readline() == "Arena's window is not open, and the overlay waits for it.\n"
    )
    bring_up(arena, 10, 60, 1000, 600)
    until(lambda: covers_the_pack(arena))
    badges = run("overlay", *options, "--size", "1000x600", "--once", "--json").record["badges"]
    colors = [LIGHT if badge["is_advised"] else DARK for badge in badges]
    until(lambda: [arena.color_at(*on_card(arena, at)) for at in range(14)] == colors)
    assert arena.has_focus()

    x, y = on_card(arena, 6)
    drag(arena, (x, y), (x, y))
    assert until(arena.clicks) == [(x - arena.area()[0], y - arena.area()[1])]

    x, y, *_ = until(lambda: arena.shown(PANEL))
    drag(arena, (x + 5, y + 5), (x - 35, y + 65))
    until(lambda: stored_settings().panel)
    assert arena.shown(PANEL)[:2] == pytest.approx((x - 40, y + 60), abs=2)
    assert (arena.has_focus(), len(arena.clicks())) == (True, 1)

    bring_up(arena, 60, 100, 900, 520)
    until(lambda: covers_the_pack(arena))
    arena.open_another_window()
    until(lambda: not (arena.shown(BADGES) or arena.shown(PANEL)))
    bring_up(arena, 60, 100, 900, 520)
    until(lambda: arena.color_at(*on_card(arena, 0)) == colors[0])

    append(log, pack_lines()[1])
    until(lambda: not arena.shown(BADGES))
    assert (bool(arena.shown(PANEL)), arena.has_focus()) == (True, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C would reach the tests too")
def test_the_panel_alone_needs_no_arena_and_ends_quietly_at_ctrl_c(arena, start, options):
    mini = start("-m", "draftbot", "watch", "--mini", *options[1:])
    until(lambda: arena.shown(PANEL))
    mini.send_signal(signal.SIGINT)
    assert (mini.stderr.read(), mini.wait()) == ("", 0)


def test_the_app_draws_until_it_is_switched_off_and_remembers_that(
    arena, start, options, tmp_path, run, home
):
    (tmp_path / "app.py").write_text(APP)
    bring_up(arena, 10, 60, 1000, 600)
    app = start(tmp_path / "app.py", "app", "--no-window", "--port", 0, *options)
    until(lambda: covers_the_pack(arena))
    site = Site(json.loads((home / "app.json").read_text())["port"], None)
    assert site.ask("/api/setup").json["overlay"]["state"] == "running"
    # With no log, database or cards of its own, this can only be the app's advice.
    assert len(run("overlay", "--size", "1280x720", "--once", "--json").record["badges"]) == 14

    assert site.ask("/api/overlay/switch", {"is_on": False}).json["state"] == "off"
    until(lambda: not arena.shown(BADGES))
    assert not stored_settings().is_on
    site.ask("/api/overlay/switch", {"is_on": True})
    until(lambda: covers_the_pack(arena))
    assert (
        start("-m", "draftbot", "overlay").stderr.read()
        == "Error: the overlay is already running.\n"
    )

    app.kill()
    until(lambda: not (arena.shown(BADGES) or arena.shown(PANEL)))
