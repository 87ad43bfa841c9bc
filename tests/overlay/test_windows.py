"""The Qt windows, off screen, over a desktop that the test moves about."""

import os
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from draftbot.advisor.resolver import Resolver
from draftbot.arena.background import Background
from draftbot.arena.card_database import ArenaDatabase
from draftbot.arena.live import LiveDraft
from draftbot.core.messages import plainly
from draftbot.drafting.limit import Limit
from draftbot.overlay.badges import overlay_of
from draftbot.overlay.content import PLAYING, Content, LibraryRow, Rating
from draftbot.overlay.feeds import LiveFeed
from draftbot.overlay.finding import Sighting
from draftbot.overlay.following import Tracker
from draftbot.overlay.grid import Rectangle
from draftbot.overlay.settings import stored_settings
from tests.datasets.game_logs import Match
from tests.overlay.conftest import scene
from tests.table.arena import LINES, OPENING, append

pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from draftbot.overlay.qt import on_arena
from draftbot.overlay.qt.mini import Mini
from draftbot.overlay.qt.screens import stage_of

AREA = Rectangle(0, 0, 800, 450)


@pytest.fixture(scope="module", autouse=True)
def application():
    return QApplication.instance() or QApplication(["tests", "-platform", "offscreen"])


@pytest.fixture
def feed(log, database, card_file):
    resolver = Resolver(lambda _: ArenaDatabase(database), card_files=[card_file])
    with closing(LiveDraft(log, resolver, Background(), Limit(0, 0), None)) as live:

        def started():
            live.start(keep_following=False)
            return LiveFeed(live, plainly)

        yield started


def opened(content, sighting=Sighting(AREA, True), tell=lambda _: None):  # noqa: B008
    desktop = SimpleNamespace(find_arena=lambda: sighting, keep_above=lambda *_: None)
    windows = on_arena.OnArena(desktop, stored_settings(), tell)
    windows.show(content)
    return windows


def press(panel, text, times=1):
    (button,) = (b for b in panel.findChildren(QPushButton) if b.text() == text and b.isVisible())
    for _ in range(times):
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def words_in(panel):
    return " ".join(label.text() for label in panel.findChildren(QLabel) if label.isVisible())


def test_outlines_are_nudged_and_the_next_run_has_them_there(feed):
    content = feed().after(0)[1]
    windows = opened(content)
    before = windows.canvas.geometry()
    press(windows.panel, "Fit")
    assert windows.canvas.geometry().contains(before, proper=True)
    press(windows.panel, "→", 10)
    press(windows.panel, "Taller", 10)
    after = opened(content).canvas.geometry()
    assert after.x() - before.x() == pytest.approx(0.03 * AREA.height, abs=1)
    assert (after.height() > before.height(), after.width()) == (
        True,
        pytest.approx(before.width(), abs=1),
    )
    press(windows.panel, "Columns")
    assert opened(content).canvas.width() > 1.2 * before.width()
    press(windows.panel, "List")
    press(windows.panel, "Reset")
    assert opened(content).canvas.geometry() == before


def test_in_doubt_the_panel_ranks_the_pack_and_asks_for_the_language(feed, monkeypatch):
    monkeypatch.setattr("draftbot.overlay.order.system_language", lambda: "deDE")
    windows = opened(feed().after(0)[1])
    assert not windows.canvas.isVisible()
    assert "depends on Arena&#x27;s language" in words_in(windows.panel)
    assert "<b>TAKE</b>" in words_in(windows.panel)
    assert "The list&#x27;s % is your deck" in words_in(windows.panel)
    press(windows.panel, "Deutsch")
    assert "A badge&#x27;s % is your deck" in words_in(windows.panel)
    assert (windows.canvas.isVisible(), stored_settings().language) == (True, "deDE")


def test_english_is_assumed_only_beside_the_question_until_it_is_answered(feed):
    content = feed().after(0)[1]
    windows = opened(content)
    assert windows.canvas.isVisible()
    assert "sorts a pack" in words_in(windows.panel)
    press(windows.panel, "English")
    assert "sorts a pack" not in words_in(windows.panel) + words_in(opened(content).panel)


def test_the_deck_is_copied_as_arena_imports_it(feed, log, application):
    log.write_text(OPENING + "".join(LINES))
    windows = opened(feed().after(0)[1])
    press(windows.panel, "Copy the deck for Arena")
    deck = application.clipboard().text().split("\n\n")[0].splitlines()
    assert (deck[0], sum(int(line.split()[0]) for line in deck[1:])) == ("Deck", 40)
    assert all(
        line.partition(" ")[2].replace("///", "//") in words_in(windows.panel) for line in deck[1:]
    )
    height = windows.panel.height()
    press(windows.panel, "–")
    assert windows.panel.height() < height / 3


def test_the_panels_text_fits_at_every_size_and_a_name_is_never_markup():
    name, rating = "<img src=x> & Co", Rating("<img src=x> & Co", 1, "50.0%", True, False)
    content = Content("picking", True, name, name, name * 9, {name: name}, [name], [rating])
    panel = (windows := opened(content)).panel
    assert "<img" not in words_in(panel)
    for size in (30, 12, 20):
        panel.set_text_size(size)
        panel.draw(overlay_of(content, AREA.size, stored_settings()))
        panel.layout().activate()
        shown = [label for label in panel.findChildren(QLabel) if label.isVisible()]
        assert all(label.height() >= label.heightForWidth(label.width()) for label in shown)
    assert not windows.canvas.isVisible()


def test_the_panel_tracks_a_game_from_a_place_of_its_own_and_then_hides(feed, log):
    match = Match().start().keep()
    match.they_play("Blazing Pup")
    log.write_text(OPENING + "".join(LINES) + scene("DeckBuilder", "EventLanding") + match.text)
    windows = opened(feed().after(0)[1])
    words = words_in(windows.panel)
    assert (windows.panel.isVisible(), windows.canvas.isVisible()) == (True, False)
    assert all(text in words for text in ("Land next: 48%", "16 Forest", "Blazing Pup", "6%"))
    assert windows.panel.x() < AREA.width / 20
    windows.panel.dropped.emit()
    assert [*stored_settings().panel] == [PLAYING]
    append(log, match.end(won=True).text)
    windows.show(feed().after(0)[1])
    assert not windows.panel.isVisible()


@pytest.mark.parametrize("name", ["W" * 200, "Wwwwwww, the Very Long-Named " * 7])
def test_the_tracker_stays_narrow_whatever_the_names_and_the_deck(name):
    rows = [LibraryRow(f"{name}{at}", 17, "100%") for at in range(100)]
    content = Content(
        PLAYING, True, "Turn 5", "Land next: 40%", name, {"Shown": name}, library=rows
    )
    panel = opened(content).panel
    for size in (12, 30):
        panel.set_text_size(size)
        panel.draw(overlay_of(content, AREA.size, stored_settings()))
        panel.layout().activate()
        assert panel.width() <= 18 * size
        assert panel.height() < 80 * size
        for label in (label for label in panel.findChildren(QLabel) if label.isVisible()):
            text = QTextDocument(defaultFont=label.font(), documentMargin=0)
            text.setHtml(label.text())
            text.setTextWidth(label.width())
            # A table's columns are rounded up to whole pixels.
            assert text.idealWidth() - 1 <= label.width() < panel.width()


@pytest.mark.parametrize(
    ("sighting", "sentence"),
    [(None, on_arena.NO_WINDOW), (Sighting(AREA, False), on_arena.NO_DATABASE)],
)
def test_what_is_missing_is_said_once(sighting, sentence):
    told = []
    windows = opened(Content(is_on_screen=True), sighting, told.append)
    windows.show(Content("waiting", True))
    assert (told, windows.panel.isVisible()) == ([sentence], False)


def test_the_panel_alone_ranks_a_pack_typed_into_it(feed, log):
    log.write_text(OPENING)
    mini = Mini(fed := feed())
    mini.show(fed.after(0)[1])
    for text in ("no such card", "mossy colossus; mossy pup"):
        assert "<b>TAKE</b>" not in words_in(mini.panel)
        mini.entry.setText(text)
        QTest.keyClick(mini.entry, Qt.Key.Key_Return)
    assert "no such card" in words_in(mini.panel)
    mini.show(typed := fed.after(0)[1])
    assert "<b>TAKE</b> Mossy Colossus" in words_in(mini.panel)
    assert "does not show this pack" in overlay_of(typed, AREA.size, stored_settings()).doubt


def test_after_a_resize_nothing_is_drawn_until_the_size_has_held():
    tracker, moved, larger = Tracker(), AREA._replace(x=50), AREA._replace(width=900)
    seen = [(AREA, 0), (moved, 0.01), (larger, 1), (larger, 1.1), (larger, 1.16)]
    areas = [tracker.area(Sighting(area, True), now) for area, now in seen]
    assert areas == [AREA, moved, None, None, larger]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS gives points, which need no scaling")
def test_each_monitor_has_its_own_scale():
    first, second = (
        SimpleNamespace(geometry=lambda place=place: place, devicePixelRatio=lambda s=scale: s)
        for place, scale in ((QRect(0, 0, 1920, 1080), 1), (QRect(1920, 0, 1920, 1080), 2))
    )
    stage = stage_of(Rectangle(2120, 100, 2560, 1440), [first, second])
    assert (stage.screen, stage.area) == (second, QRectF(2020, 50, 1280, 720))
    assert stage.place_of(Rectangle(200, 100, 50, 30)) == QRectF(2120, 100, 25, 15)
    assert stage_of(Rectangle(900, 0, 1280, 720), [first, second]).area == QRectF(900, 0, 1280, 720)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("display", "sentence"), [("", "there is no X11 display"), ("none", "Qt cannot open a window")]
)
def test_without_a_display_there_is_one_sentence(options, display, sentence):
    command = [sys.executable, "-m", "draftbot", "overlay", *map(str, options)]
    environment = os.environ | {"DISPLAY": display}
    ran = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert ran.stderr.startswith(f"Error: {sentence}")
