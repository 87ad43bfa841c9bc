"""`draftbot grades` and `draftbot collect`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import print_json, print_table, say
from draftbot.core.errors import DraftbotError
from draftbot.core.words import counted

Refresh = Annotated[bool, Option("--refresh", help="Ask the site again within a day.")]


def grades(
    source: Annotated[
        str,
        Argument(
            metavar="SOURCE", help="A URL, saved page or CSV file; or a set, to show its grades."
        ),
    ],
    code: options.SetOption = None,
    column: Annotated[str, Option(help="The title of the column that holds the grades.")] = "",
    forget: Annotated[
        bool, Option("--forget", help="Delete the grades of the set SOURCE.")
    ] = False,
    update: Annotated[
        bool, Option("--update", help="Change stored grades of these cards, and keep the others.")
    ] = False,
    replace: Annotated[
        bool, Option("--replace", help="Drop all the set's stored grades for these.")
    ] = False,
    cards: options.CardFiles = None,
    refresh: Refresh = False,
    as_json: options.Json = False,
) -> None:
    """Read a set review's or tier list's grades, and add them to that set's.

    Example: draftbot grades review.html --set SOS
    """
    from draftbot.sets.grading import Keeping, forget_grades, take_grades

    if update + replace + forget > 1:
        raise DraftbotError("give only one of --update, --replace and --forget.")
    keeping = Keeping.REPLACE if replace else Keeping.UPDATE if update else Keeping.ADD
    found = (
        forget_grades(source)
        if forget
        else take_grades(source, code, column, cards or (), refresh, keeping)
    )
    ranked = sorted(found.grades.items(), key=lambda item: (-item[1], item[0]))
    if as_json:
        listed = [{"card": name, "grade": grade} for name, grade in ranked]
        print_json({"set": found.code, "cards": listed, "file": found.file and str(found.file)})
    elif forget:
        say(f"{found.code} has no grades now.")
    else:
        print_table(["Card", ">Grade"], ([name, f"{grade:.2f}"] for name, grade in ranked))
        kept = f" of {found.code}, in {found.file}" if found.file else ""
        say(f"\n{len(ranked)} grades{kept}.")


def collect(
    source: Annotated[str, Argument(metavar="PAGE", help="An archive's URL, or the saved page.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where to save the logs.")],
    most: Annotated[int, Option(min=1, help="Follow at most this many links.")] = 1000,
    other_sites: Annotated[
        bool, Option("--other-sites", help="Also follow links that leave the page's site.")
    ] = False,
    base: Annotated[str, Option(metavar="URL", help="Where a saved page came from.")] = "",
    refresh: Refresh = False,
    as_json: options.Json = False,
) -> None:
    """Download the draft logs that a page links to.

    Example: draftbot collect https://example.org/drafts/ --out logs
    """
    from draftbot.scrapers.pages import Pages
    from draftbot.sets.collecting import collect_logs

    got = collect_logs(
        source, out, Pages(refresh), most=most, other_sites=other_sites, base_url=base
    )
    got.skipped.report("Links skipped")
    if as_json:
        print_json({"files": [str(path) for path in got.files], "skipped": got.skipped.count})
    else:
        say(f"Kept {counted(len(got.files), 'log')} in {out}. Next: draftbot import {out}")
