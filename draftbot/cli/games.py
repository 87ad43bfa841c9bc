"""`draftbot games`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import complain, print_json
from draftbot.cli.study import Html, check_page_path, write_page
from draftbot.core.errors import DraftbotError
from draftbot.core.words import counted


def games(
    logs: Annotated[
        list[Path] | None,
        Argument(metavar="[LOG]...", help="Arena's logs, or folders; by default the saved games."),
    ] = None,
    show: Annotated[str | None, Option(metavar="ID", help="Go through this one game.")] = None,
    all_formats: Annotated[bool, Option("--all-formats", help="Constructed games too.")] = False,
    draft: Annotated[
        str | None, Option(metavar="ID", help="Only those played with this saved draft.")
    ] = None,
    html: Html = None,
    save: Annotated[
        bool, Option("--save", help="Add the logs' games to the saved ones, and show them all.")
    ] = False,
    database: options.Database = None,
    cards: options.CardFiles = None,
    as_json: options.Json = False,
) -> None:
    """List the Limited games that you have played in Arena, or go through one.

    Example: draftbot games

    Example: draftbot games Player.log --save
    """
    from draftbot.cli import games_screen
    from draftbot.study import games as studying
    from draftbot.study.history import log_files

    logs = logs or []
    check_page_path(html, *(path for path in log_files(logs) if path.suffix != ".html"))
    resolver = options.new_resolver(None, None, cards, database)
    if save:
        if not logs:
            raise DraftbotError("--save needs logs. Name their files or their folder.")
        added = studying.save_games_in(logs, resolver, all_formats)
        complain(f"Saved {counted(added, 'new game')}.")
        logs = []
    if show is not None:
        opened = studying.open_game(resolver, show, logs)
        print_json(opened.summary) if as_json else games_screen.show_game(opened.summary)
        return
    found = studying.games(resolver, logs, all_formats, draft)
    if html:
        complain(found.summary)
        write_page(html, found)
    if as_json:
        print_json(found)
    elif not html:
        games_screen.show_games(found)
