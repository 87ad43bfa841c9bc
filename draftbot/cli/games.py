"""`draftbot games`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.html_files import check_page_path, write_page
from draftbot.cli.output import complain, print_json
from draftbot.cli.study import Html
from draftbot.core.errors import DraftbotError
from draftbot.core.words import counted

if TYPE_CHECKING:
    from draftbot.advisor.resolver import Resolver
    from draftbot.study.games import OpenedGame


def games(
    logs: Annotated[
        list[Path] | None,
        Argument(metavar="[LOG]...", help="Arena's logs, or folders; by default the saved games."),
    ] = None,
    show: Annotated[str | None, Option(metavar="ID", help="Review and replay this game.")] = None,
    quick: Annotated[
        bool, Option("--quick", help="With --show: do not simulate the opening hand.")
    ] = False,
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

    Example: draftbot games --html games.html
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
        _show(resolver, studying.open_game(resolver, show, logs), quick, html, as_json)
        return
    found = studying.games(resolver, logs, all_formats, draft)
    if html:
        from draftbot.web.replay_file import packed_games
        from draftbot.web.report import games_to_html

        complain(found.summary)
        write_page(html, games_to_html(found, packed_games(resolver, found, logs)))
    if as_json:
        print_json(found)
    elif not html:
        games_screen.show_games(found)


def _show(
    resolver: "Resolver", opened: "OpenedGame", quick: bool, html: Path | None, as_json: bool
) -> None:
    from draftbot.cli.games_screen import show_game
    from draftbot.study.game_review.review import review_game

    found = review_game(resolver, opened, quick)
    if html:
        from draftbot.web.report import to_html

        write_page(html, to_html(found))
    if as_json:
        print_json(found)
    elif not html:
        show_game(found)
