"""`draftbot fetch`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import CREDIT, print_json, say
from draftbot.core.errors import DraftbotError
from draftbot.core.words import counted

if TYPE_CHECKING:
    from draftbot.sets.fetching import Fetched


def fetch(
    code: options.SetArgument,
    more_files: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE]...", help="More files, after those of --cards or --statistics."),
    ] = None,
    event: Annotated[
        str | None,
        Option("--format", help="The 17Lands event type: PremierDraft, or else one that it has."),
    ] = None,
    games: Annotated[bool, Option(help="The game dump, for win rates and the evaluator.")] = True,
    picks: Annotated[bool, Option(help="The draft dump, for pick positions and `train`.")] = True,
    quick: Annotated[
        bool, Option("--quick", help="Read only as much of each dump as good advice needs.")
    ] = False,
    refresh: Annotated[bool, Option("--refresh", help="Ask Scryfall again within a day.")] = False,
    simulate: Annotated[
        bool, Option(help="Rate a set that lacks a dump by self-play, in a minute or two.")
    ] = True,
    listing: Annotated[
        Path | None,
        Option("--list", metavar="FILE", help="A cube's list; SET is then your name for it."),
    ] = None,
    cards: options.CardFiles = None,
    statistics: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="A CSV of card statistics, 17Lands' card table, or a dump; may be repeated.",
        ),
    ] = None,
    pack_size: Annotated[
        int | None, Option(min=3, max=30, help="With files: picks a pack, if that is not 14.")
    ] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Get a set's cards and count its 17Lands statistics, or set it up from files.

    Example: draftbot fetch SOS --quick

    Example: draftbot fetch ABC --cards cards.json --statistics win_rates.csv

    Example: draftbot fetch my-cube --list cube.csv
    """
    cards, statistics, more_files = cards or [], statistics or [], more_files or []
    if (more_files or pack_size) and not (cards or statistics):
        raise DraftbotError(
            "files and --pack-size go with --cards or --statistics. Put quotes round a set's name "
            "that has a space."
        )
    if listing is not None:
        if statistics or pack_size:
            raise DraftbotError("fetch the cube first, then give --statistics in a second run.")
        _fetch_cube(code, listing, [*cards, *more_files], refresh, as_json)
        return
    if cards or statistics:
        from draftbot.sets.local_files import set_up_from_files

        fetched = set_up_from_files(
            code, cards, statistics, other_files=more_files, pack_size=pack_size, quick=quick
        )
    else:
        from draftbot.scrapers.client import Client
        from draftbot.sets.fetching import fetch_set

        dumps = [kind for kind, wanted in (("draft", picks), ("game", games)) if wanted]
        fetched = fetch_set(Client(), code, event, dumps, refresh, quick)
    from draftbot.sets.first_day import needs_games, play_new_set

    if path := play_new_set(fetched.code, seed, simulate and needs_games(fetched.code)):
        fetched.files["forecast"] = path
    (_print_record if as_json else _show)(fetched)


def _print_record(fetched: "Fetched") -> None:
    print_json(
        {
            "set": fetched.code,
            "cards": fetched.cards,
            "files": [str(path) for path in fetched.files.values()],
            "formats": fetched.events,
            "unpublished": fetched.unpublished,
            "picks": fetched.rows.get("draft"),
            "games": fetched.rows.get("game"),
            "sampled": fetched.sampled,
            "statistics": fetched.statistics,
            "evaluator": fetched.evaluator and fetched.evaluator.record(),
        }
    )


def _show(fetched: "Fetched") -> None:
    from draftbot.cards.set_names import in_commands

    code = in_commands(fetched.code)
    say(f"{fetched.code}: {fetched.cards} cards.")
    for kind, path in fetched.files.items():
        say(f"  {kind:12}{path}")
    for kind, rows in fetched.rows.items():
        part = "the first " if kind in fetched.sampled else ""
        say(f"Counted {part}{counted(rows, 'pick' if kind == 'draft' else 'game')}.")
    if fit := fetched.evaluator:
        say(f"{fit.summary} {'Advice now rests on it.' if fit.is_better else 'That one is kept.'}")
    for kind in fetched.unpublished:
        dump = f"{fetched.event or 'PremierDraft'} {kind} dump"
        say(f"17Lands has published no {dump} for {fetched.code} yet.")
    for kind, event in fetched.events.items():
        if not fetched.event and event != "PremierDraft":
            say(f"The {kind} dump is of {event}, since 17Lands has none of PremierDraft.")
    if fetched.statistics:
        credit = CREDIT
        if "export" in fetched.files:
            credit = "Your export from 17Lands stays on this computer, and trains no model."
        say(f"Advice on {fetched.code} now has {', '.join(fetched.statistics)}. {credit}")
    else:
        say("`draftbot pick`, `build` and `evaluate` work with these cards now.")
    if fetched.sampled:
        say(f"To read the rest, which `train` needs: draftbot fetch {code}")
    elif "draft" in fetched.files:
        say(f"Optional, and needs torch: draftbot train {code} --out my-model --install")


def _fetch_cube(name: str, listing: Path, cards: list[Path], refresh: bool, as_json: bool) -> None:
    from draftbot.sets.cubes import fetch_cube

    cube = fetch_cube(name, listing, cards, refresh)
    if as_json:
        about = {"set": cube.code, "cards": cube.cards, "files": [*map(str, cube.files)]}
        print_json({**about, "custom": cube.custom, "without_features": cube.without_features})
    else:
        say(f"{cube.code}: {cube.cards} cards, in {cube.files[0]}.")
        say(f'It works wherever a set code does, as in: draftbot draft "{cube.code}" --pods 1')
