"""`draftbot cards` and `draftbot lab`."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from draftbot.cli import options
from draftbot.cli.output import percent, print_json, print_table, say


def cards(
    code: options.SetArgument,
    cards: options.CardFiles = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Save the set's effect table.")
    ] = None,
    load: Annotated[
        str | None, Option(metavar="FILE|URL", help="Keep an exported table for this set.")
    ] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Show how faithfully each card of a set is simulated.

    Example: draftbot cards SOS
    """
    from draftbot.advice.advisor import catalog_of
    from draftbot.advice.card_support import load_effects
    from draftbot.games.magic.description import Support
    from draftbot.games.magic.effect_tables import effects_for, write_effects

    catalog = catalog_of(code, cards or ())
    if load is not None:
        load_effects(load, catalog)
    table = effects_for(catalog)
    if export:
        write_effects(export, catalog.code, table)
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


class GameName(StrEnum):
    MAGIC = "magic"


def match(
    game: Annotated[GameName, Argument(metavar="GAME", help="magic")],
    first: Annotated[str, Argument(metavar="A", help="heuristic or random")],
    second: Annotated[str, Argument(metavar="B", help="heuristic or random")],
    games: Annotated[int, Option(min=1, help="How many to play.")] = 2000,
    code: Annotated[str, Option("--set", metavar="SET", help="Whose decks to play.")] = "FDN",
    drafters: Annotated[
        str, Option(metavar="A,B", help="Who drafts each side's decks: imitation or random.")
    ] = "imitation,imitation",
    smooth_hands: options.SmoothHands = False,
    workers: options.Workers = None,
    cards: options.CardFiles = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Play two pilots against each other, swapping seats.

    Example: draftbot lab match magic heuristic random --set BLB
    """
    from draftbot.advice import simulated_ratings
    from draftbot.advice.advisor import Advisor
    from draftbot.advice.evaluation import Trial
    from draftbot.cli.report import span
    from draftbot.intervals import win_rate_interval

    playable = Advisor.for_set(code, cards=cards or ()).playable
    trial = Trial(games, seed, smooth_hands=smooth_hands, workers=workers)
    results = simulated_ratings.match(
        playable, (first, second), drafters.replace(" ", "").split(","), trial
    )
    rate, turns = float(results.scores.mean()), float(results.turns.mean())
    interval = win_rate_interval(rate, games)
    if as_json:
        figures = {"games": games, "win_rate": rate, "interval": interval, "mean_turns": turns}
        print_json({**figures, "abandoned_games": results.abandoned})
    else:
        say(f"{first} wins {percent(rate)} ({span(interval)}) of {games:,} games against {second}.")
