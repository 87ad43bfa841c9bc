"""`draftbot cards`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from draftbot.cli import options
from draftbot.cli.output import print_json, print_table, say
from draftbot.core.words import percent

if TYPE_CHECKING:
    from draftbot.sets.card_support import CardSupport


def cards(
    code: options.SetArgument,
    cards: options.CardFiles = None,
    database: options.Database = None,
    mechanics: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Keep these definitions of the set's mechanics, in rules English."
        ),
    ] = None,
    forget: Annotated[
        list[str] | None, Option(metavar="MECHANIC", help="Remove your definition of a mechanic.")
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Save the set's effect table.")
    ] = None,
    load: Annotated[
        str | None, Option(metavar="FILE|URL", help="Keep an exported table for this set.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Let --export replace a file that differs.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Show how faithfully each card and mechanic of a set is simulated.

    Example: draftbot cards SOS
    """
    from draftbot.core.files.archives import read_text
    from draftbot.sets.card_support import export_effects, load_effects, support_of
    from draftbot.sets.mechanics_file import definitions_in

    catalog = options.new_resolver(code, cards=cards, database=database).whole_set().catalog
    defined = definitions_in(read_text(mechanics, 1), str(mechanics)) if mechanics else {}
    if load is not None:
        load_effects(load, catalog)
    if defined or forget:
        from draftbot.sets.defining import redefined

        support = redefined(catalog, defined, forget or ())
    else:
        support = support_of(catalog)
    if export:
        export_effects(export, catalog, replace)
    if as_json:
        print_json(support)
    else:
        _print(support)
        if export:
            say(f"Wrote {export}.")


def _print(support: "CardSupport") -> None:
    rows = (
        [card.card, card.support, "; ".join(card.ignored)] for card in support.cards if card.ignored
    )
    print_table(["Card", "Support", "Ignored"], rows)
    if support.mechanics:
        say()
        print_table(
            ["Mechanic", ">Cards", ">Exact", "Support", "Lacks"],
            (
                [
                    one.name + (" (yours)" if one.definition else ""),
                    *(str(len(one.cards)), str(one.exact_cards), one.support, one.lacks or ""),
                ]
                for one in support.mechanics
            ),
        )
    shares = (
        f"{support[kind]} {kind} ({percent(support[kind] / len(support.cards), 0)})"
        for kind in ("exact", "approximate", "unsupported")
    )
    say(f"\n{support.set}: {', '.join(shares)}.")
    if any(one.lacks for one in support.mechanics):
        say("To say what a mechanic means, give --mechanics FILE, with a line such as")
        say('"Flourish N: Scry N, then draw a card."')
