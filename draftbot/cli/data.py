"""`draftbot import` and `ratings`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from draftbot.cli import options, playing
from draftbot.cli.output import CREDIT, counted, number, percent, print_json, print_table, say
from draftbot.errors import DraftbotError

_FEW_GAMES = 200


def import_(
    logs: options.Logs,
    since: options.Since = None,
    min_win_rate: options.MinWinRate = None,
    event: options.Event = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Convert logs to Parquet once, so that later commands read them quickly.

    Example: draftbot import Player.log mtgo-logs/ draft_data_public.SOS.PremierDraft.csv.gz
    """
    from draftbot.datasets.importing import import_logs
    from draftbot.datasets.selection import Filters, select
    from draftbot.datasets.tables import GAMES, PICKS
    from draftbot.sets.ratings import refresh_statistics

    imported = import_logs(logs)
    tables, bad_rows, bad_files = imported.tables, imported.bad_rows.count, imported.bad_files.count
    picks, games = (
        select(
            [table for table in tables if table.kind == kind], Filters(since, min_win_rate, event)
        )
        for kind in (PICKS, GAMES)
    )
    for table in games.tables:
        refresh_statistics(table)
    if as_json:
        totals = {"drafts": picks.drafts, "picks": picks.rows, "games": games.rows}
        stored = [str(table.path) for table in tables]
        skipped = {"skipped_rows": bad_rows, "skipped_files": bad_files}
        print_json({**totals, "skipped": bad_rows + bad_files, **skipped, "tables": stored})
        return
    if picks.tables or not games.tables:
        say(f"{counted(picks.rows, 'pick')} from {counted(picks.drafts, 'draft')}.")
    if games.tables:
        say(f"{counted(games.rows, 'game')}.")
    if bad_rows or bad_files:
        say(f"Skipped {counted(bad_rows, 'row')} and {counted(bad_files, 'file')}.")


class Source(StrEnum):
    PICKS = "picks"
    GAMES = "games"
    SIMULATION = "simulation"


def ratings(
    code: options.SetArgument,
    source: Annotated[Source, Option(help="People's picks, their games, or simulated games.")],
    logs: Annotated[
        list[Path] | None,
        Argument(metavar="[LOG]...", help="By default, all that was fetched or imported."),
    ] = None,
    games: Annotated[
        int | None, Option(min=1, help="By default 100,000, or 20,000 with a pilot that searches.")
    ] = None,
    pilot: playing.Pilot = "heuristic",
    smooth_hands: options.SmoothHands = False,
    ray: playing.Ray = None,
    workers: options.Workers = None,
    model: options.Model = None,
    cards: options.CardFiles = None,
    since: options.Since = None,
    min_win_rate: options.MinWinRate = None,
    event: options.Event = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Rate a set's cards by how early they are taken or how often they win.

    Example: draftbot ratings SOS --source games
    """
    if source == Source.SIMULATION:
        from draftbot.advisor.advisor import Advisor
        from draftbot.cli.report import show_simulated_ratings
        from draftbot.drafting.simulation import SimulationConfig
        from draftbot.learning.workers import Workers
        from draftbot.sets.simulated_ratings import simulated_ratings

        if logs or since or event or min_win_rate is not None:
            raise DraftbotError("logs and their filters are for --source picks or games.")
        advisor = Advisor.for_set(code, model=model, cards=cards or ())
        games = games or playing.usual_games(pilot, 100_000, 20_000)
        simulation = SimulationConfig(games, seed, pilot, smooth_hands, Workers(workers, ray))
        about = {"set": advisor.set_code, "source": source.value, "model": advisor.model_name}
        (print_json if as_json else show_simulated_ratings)(
            about | simulated_ratings(advisor.playable, simulation)
        )
        return
    from draftbot.cards.statistics import figures_as_json
    from draftbot.datasets.selection import Filters
    from draftbot.datasets.tables import GAMES, PICKS
    from draftbot.files.storage import set_code
    from draftbot.sets.ratings import real_statistics

    code, kind = set_code(code), GAMES if source == Source.GAMES else PICKS
    filters = Filters(since, min_win_rate, event)
    statistics, origin = real_statistics(code, kind, logs or (), filters, cards or ())
    ranked = sorted(statistics.items())
    if source == Source.GAMES:
        ranked.sort(key=lambda item: -(item[1].gih_win_rate or 0))
        columns = [">GIH WR", ">Games", ""]
        rows = [
            [
                percent(real.gih_win_rate),
                f"{real.gih_games:,}",
                "few" * (real.gih_games < _FEW_GAMES),
            ]
            for _, real in ranked
        ]
    else:
        ranked.sort(key=lambda item: item[1].average_pick or float("inf"))
        columns = [">Taken at", ">Picks", ">Last seen at", ">Seen"]
        rows = [
            [number(real.average_pick, ".2f"), f"{real.times_picked:,}",
             number(real.average_last_seen, ".2f"), f"{real.times_seen:,}"]
            for _, real in ranked
        ]  # fmt: skip
    if as_json:
        listed = [{"card": name, **figures_as_json(real)} for name, real in ranked]
        print_json({"set": code, "source": source.value, "cards": listed})
        return
    say(f"{code}, from {origin}:\n")
    print_table(
        ["Card", *columns], ([name, *row] for (name, _), row in zip(ranked, rows, strict=True))
    )
    say(f"\n{CREDIT}")
