"""`draftbot cards`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Option

from draftbot.cli import options
from draftbot.cli.output import print_json, print_table, say
from draftbot.core.words import percent


def cards(
    code: options.SetArgument,
    cards: options.CardFiles = None,
    database: options.Database = None,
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
    """Show how faithfully each card of a set is simulated.

    Example: draftbot cards SOS
    """
    from draftbot.games.magic.description import Support
    from draftbot.games.magic.effect_tables import effects_for
    from draftbot.sets.card_support import export_effects, load_effects

    catalog = options.new_resolver(code, cards=cards, database=database).whole_set().catalog
    if load is not None:
        load_effects(load, catalog)
    table = effects_for(catalog)
    if export:
        export_effects(export, catalog, replace)
    counts = Counter(card.support for card in table.values())
    if as_json:
        listed = [
            {"card": name, "support": card.support, "ignored": card.ignored}
            for name, card in table.items()
        ]
        print_json(
            {"set": catalog.code, **{kind.value: counts[kind] for kind in Support}, "cards": listed}
        )
        return
    rows = (
        [name, card.support, "; ".join(card.ignored)]
        for name, card in table.items()
        if card.ignored
    )
    print_table(["Card", "Support", "Ignored"], rows)
    shares = (
        f"{counts[kind]} {kind} ({percent(counts[kind] / len(table), 0)})" for kind in Support
    )
    say(f"\n{catalog.code}: {', '.join(shares)}.")
