"""`draftbot overlay`, and the panel of `watch --mini`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from draftbot.cli import options
from draftbot.cli.output import complain, print_json, print_table, say
from draftbot.cli.table import LiveAdvice, Log
from draftbot.cli.wording import in_the_terminal
from draftbot.core.errors import DraftbotError

if TYPE_CHECKING:
    from draftbot.overlay.badges import Overlay
    from draftbot.overlay.feeds import Feed


@options.with_groups
def overlay(
    log: Log = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="Arena's: en, de, es, fr, it, pt, ja or ko.")
    ] = None,
    view: Annotated[
        str | None, Option(metavar="list|columns", help="How Arena shows a pack.")
    ] = None,
    once: Annotated[
        bool, Option("--once", help="Print the badges for what the log holds now, and stop.")
    ] = False,
    size: Annotated[
        str | None, Option(metavar="WxH", help="Of Arena's window in pixels, for --once.")
    ] = None,
    *,
    advice: LiveAdvice,
    as_json: options.Json = False,
) -> None:
    """Draw the advice on Arena's own cards. The app does this too.

    Example: draftbot overlay

    Example: draftbot overlay --size 1920x1080 --once --json
    """
    from draftbot.arena.paths import find_log
    from draftbot.overlay.badges import overlay_now, overlay_of
    from draftbot.overlay.grid import Size
    from draftbot.overlay.launching import check_can_open, only_overlay, open_windows
    from draftbot.overlay.settings import stored_settings

    if once != (size is not None) or (as_json and not once):
        raise DraftbotError("to print the badges, give both --once and --size, such as 1920x1080.")
    settings = stored_settings().choosing(language, view)
    if size is None:
        check_can_open()
        with only_overlay(), _feed(log, advice) as feed:
            open_windows(feed, settings, complain, _fail)
        return
    pixels = Size.checked(size)
    if app := _running_app(log, advice):
        drawn = overlay_of(app.after(-1)[1], pixels, settings)
    else:
        with replace(advice, games=0).following(log or find_log()) as (live, _):
            drawn = overlay_now(live, pixels, settings)
    (print_json if as_json else _print)(drawn)


def open_panel(log: Path | None, advice: LiveAdvice) -> None:
    from draftbot.overlay.launching import check_can_open, open_windows

    check_can_open(follows_arena=False)
    with _feed(log, advice) as feed:
        open_windows(feed, None, complain, _fail)


def _running_app(log: Path | None, advice: LiveAdvice) -> "Feed | None":
    """Unless options ask for other advice than the app's."""
    from draftbot.overlay.feeds import AppFeed
    from draftbot.web.instance import running_port

    port = None if log or advice != LiveAdvice() else running_port()
    return AppFeed(port) if port else None


@contextmanager
def _feed(log: Path | None, advice: LiveAdvice) -> Iterator["Feed"]:
    from draftbot.arena.paths import find_log
    from draftbot.overlay.feeds import LiveFeed

    if app := _running_app(log, advice):
        yield app
        return
    with advice.following(log or find_log()) as (live, _):
        live.start()
        yield LiveFeed(live, in_the_terminal)


def _fail(problem: str) -> None:
    complain(f"Error: {problem}")


def _print(drawn: "Overlay") -> None:
    content = drawn.content
    say(content.title)
    for text in filter(None, [content.reason, drawn.doubt, *content.notices]):
        say(text)
    if drawn.badges:
        say()
        print_table(
            ["Badge", ">X", ">Y", ">Width", ">Height"],
            ([b.text, *map(str, (b.x, b.y, b.width, b.height))] for b in drawn.badges),
        )
