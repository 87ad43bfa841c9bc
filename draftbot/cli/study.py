"""`draftbot review`, `guide` and `history`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.html_files import check_page_path, write_page
from draftbot.cli.output import complain, print_json
from draftbot.core.errors import DraftbotError
from draftbot.core.words import counted

if TYPE_CHECKING:
    from draftbot.web.report import Reportable

Html = Annotated[
    Path | None, Option(metavar="FILE", dir_okay=False, help="Write one self-contained page.")
]


class Source(StrEnum):
    RESULTS = "results"
    FORECAST = "forecast"


def _write_page(html: Path, report: "Reportable", source: str = "") -> None:
    from draftbot.web.report import to_html

    write_page(html, to_html(report, source))


@options.with_groups
def review(
    log: Annotated[
        str | None,
        Argument(metavar="[LOG]", help="Any draft log, or LOG#2; by default the last one saved."),
    ] = None,
    html: Html = None,
    think: options.Think = 0,
    games: options.DeckGames = 5000,
    *,
    sources: options.Sources,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Go over a draft: each pick beside the advice, the costliest first, and your deck beside ours.

    Example: draftbot review Player.log --html review.html
    """
    from draftbot.core.progress import steps_bar
    from draftbot.drafting.limit import Limit
    from draftbot.study import review as reviewing
    from draftbot.study.saved_drafts import draft_to_review, last_saved

    log = last_saved() if log is None else log
    check_page_path(html, Path(log), Path(log.rpartition("#")[0] or log))
    draft = draft_to_review(sources.resolver(), log, sources.code)
    with steps_bar() as progress:
        found = reviewing.review(draft, Limit(think, games, seed), progress)
    if html:
        complain(found.summary)
        _write_page(html, found, Path(log).name)
    if as_json:
        print_json(found)
    elif not html:
        from draftbot.cli.review_screen import show_review

        show_review(found)


def guide(
    code: options.SetArgument,
    source: Annotated[
        Source | None, Option(help="By default real results, or the forecast where there are none.")
    ] = None,
    card: Annotated[
        list[str] | None, Option(metavar="NAME", help="Look up a card; part of a name will do.")
    ] = None,
    colors: Annotated[
        str,
        Option("--colors", "--color", metavar="WUBRG", help="Only these; M is gold, C colourless."),
    ] = "",
    rarity: Annotated[str, Option(help="Only this rarity, such as common.")] = "",
    card_type: Annotated[str, Option("--type", help="Only this type, such as instant.")] = "",
    html: Html = None,
    database: options.Database = None,
    cards: options.CardFiles = None,
    as_json: options.Json = False,
) -> None:
    """Learn a set: its archetypes, a tier list, misjudged cards, and tricks to play around.

    Example: draftbot guide BLB

    Example: draftbot guide BLB --colors G --rarity common
    """
    from draftbot.cli import guide_screen
    from draftbot.study.guide import set_guide

    check_page_path(html, *(cards or ()))
    resolver = options.new_resolver(code, None, cards, database)
    whole = set_guide.guide(resolver, source=source and source.value)
    found = whole.only(colors, rarity, card_type)
    if html:
        _write_page(html, found)
    if card:
        for facts in [whole.card(name) for name in card]:
            print_json(facts) if as_json else guide_screen.show_card(facts, whole)
    elif as_json:
        print_json(found)
    elif not html:
        guide_screen.show_guide(found, is_filtered=bool(colors or rarity or card_type))


def history(
    logs: Annotated[
        list[Path] | None,
        Argument(metavar="[LOG]...", help="Logs or folders of them; by default the saved drafts."),
    ] = None,
    code: Annotated[
        str | None, Option("--set", metavar="SET", help="Only this set's drafts.")
    ] = None,
    html: Html = None,
    save: Annotated[
        bool, Option("--save", help="Save the logs' drafts and games, and show all saved ones.")
    ] = False,
    database: options.Database = None,
    model: options.Model = None,
    cards: options.CardFiles = None,
    as_json: options.Json = False,
) -> None:
    """Go over all your drafts: records by set, colours and event, and the leaks that recur.

    Example: draftbot history

    Example: draftbot history old-logs --html history.html
    """
    from draftbot.core.progress import steps_bar
    from draftbot.study.history import history as history_of
    from draftbot.study.history import log_files, save_logs

    check_page_path(html, *(path for path in log_files(logs or []) if path.suffix != ".html"))
    resolver = options.new_resolver(None, model, cards, database)
    if save:
        if not logs:
            raise DraftbotError("--save needs logs. Name their files or their folder.")
        drafts, games = save_logs(logs, resolver)
        also = f" and {counted(games, 'new game')}" if games else ""
        complain(f"Saved {counted(drafts, 'new draft')}{also}.")
    with steps_bar() as progress:
        found = history_of(resolver, [] if save else logs or [], code, progress, may_share=True)
    if html:
        complain(found.summary)
        _write_page(html, found)
    if as_json:
        print_json(found)
    elif not html:
        from draftbot.cli.history_screen import show_history

        show_history(found)
