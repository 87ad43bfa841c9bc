"""`watch` in the terminal."""

import signal
import sys
import threading
import time
from typing import BinaryIO

from rich.console import Console
from rich.text import Text

from draftbot.advisor.views import TableView
from draftbot.arena.live import LiveDraft
from draftbot.cli.keyboard import private_input
from draftbot.cli.output import as_text, complain, print_json
from draftbot.cli.screen import drawn, new_console, plain
from draftbot.core.errors import DraftbotError

# Home, and erase each line as it is written: clearing the screen first would flicker.
_HOME, _REST_OF_LINE, _REST_OF_SCREEN = "\x1b[H", "\x1b[K", "\x1b[J"
_ROOM_FOR_LEGEND = 31
# On Windows, Ctrl-C does not end a wait that has no limit.
_LONGEST_WAIT = 0.5
_SECONDS_WITHIN_A_PASTE = 0.1


def follow(live: LiveDraft, as_json: bool, once: bool) -> None:
    """Until Ctrl-C; or, with `once`, until the work on what the log shows now is done."""
    console = new_console()
    redraws = console.is_terminal and not (as_json or once or console.legacy_windows)
    if not once:
        if sys.platform != "win32":
            # In a background job, reading the keyboard would stop the whole process.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        if keyboard := private_input():
            threading.Thread(target=_read_typed_packs, args=[live, keyboard], daemon=True).start()
    if redraws:
        console.clear()
    version, shown = 0, None
    while True:
        version, view = live.after(version, _LONGEST_WAIT)
        is_reviewing = view.last_review and view.last_review.is_working
        if view is shown or (once and (view.is_working or is_reviewing)):
            continue
        if as_json:
            print_json(view)
        elif redraws:
            _redraw(console, view)
        elif not (shown and _says_nothing_new(view, shown)):
            console.print(
                drawn(view, with_legend=once), *([] if once else [*_footer(view), ""]), sep=""
            )
        if once:
            return
        shown = view


def _says_nothing_new(view: TableView, shown: TableView) -> bool:
    """Where each view is printed below the last, one for every tapped land would be a flood."""
    if view.game and shown.game:
        new, old = ((g.chances, g.opponent_cards, g.doubt) for g in (view.game, shown.game))
        return new == old and view.notices == shown.notices
    if (
        view.last_review
        and shown.last_review
        and view.last_review.remarks != shown.last_review.remarks
    ):
        return False
    is_same_work = view.is_working and shown.is_working and shown.pack == view.pack
    return is_same_work and view.game == shown.game


def _footer(view: TableView) -> list[Text]:
    if view.game:
        return []
    text = view.prompt
    if view.state == "idle":
        text += " Ctrl-C quits."
    elif view.state == "finished" and view.saved_as:
        text = f"Saved as {view.saved_as}"
    return [plain(f"\n{text}", "dim")] if text else []


def _redraw(console: Console, view: TableView) -> None:
    with console.capture() as capture:
        console.print(drawn(view, console.height >= _ROOM_FOR_LEGEND), *_footer(view))
    # A deck has its verdict at the end, and the tracker its chances at the top.
    lines = capture.get().split("\n")[: console.height if view.game else None]
    text = f"{_REST_OF_LINE}\n".join(lines)
    console.file.write(f"{_HOME}{text}{_REST_OF_SCREEN}")
    console.file.flush()


def _read_typed_packs(live: LiveDraft, keyboard: BinaryIO) -> None:
    """Lines that come at once were pasted, and are one pack. A later line replaces it."""
    pack, ready = b"", time.monotonic()
    try:
        with keyboard:
            for line in filter(bytes.strip, keyboard):
                pack = pack + line if time.monotonic() - ready < _SECONDS_WITHIN_A_PASTE else line
                try:
                    live.type_pack(pack.decode(errors="replace"))
                except DraftbotError as error:
                    complain(f"Error: {as_text(error.message)}")
                ready = time.monotonic()
    except OSError:
        return  # A background job may not read the terminal.
