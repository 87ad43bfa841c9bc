"""`draftbot ratings`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from draftbot.cli import options, playing
from draftbot.cli.output import CREDIT, credit_for, number, print_json, print_table, say
from draftbot.core.errors import DraftbotError
from draftbot.core.words import percent, rarity_mark, span

if TYPE_CHECKING:
    from draftbot.cards.statistics import Statistics
    from draftbot.sets.forecasting import CardForecast, ForecastView, PairForecast
    from draftbot.sets.simulated_ratings import SimulatedRatings

_FEW_GAMES = 200


class Source(StrEnum):
    PICKS = "picks"
    GAMES = "games"
    SIMULATION = "simulation"
    FORECAST = "forecast"


def ratings(
    code: options.SetArgument,
    source: Annotated[
        Source,
        Option(help="People's picks, their games, simulated games, or a forecast of real games."),
    ],
    logs: Annotated[
        list[Path] | None,
        Argument(metavar="[LOG]...", help="By default, all that was fetched or imported."),
    ] = None,
    games: Annotated[
        int | None,
        Option(
            min=0,
            help="By default 50,000, or 100,000 with the heuristic pilot. A forecast is by default "
            "the stored one, and with 0 reads the cards without playing them.",
        ),
    ] = None,
    install: Annotated[
        bool, Option("--install", help="Base the advice on the forecast from these games.")
    ] = False,
    pilot: playing.Pilot = "learned",
    smooth_hands: options.SmoothHands = None,
    ray: playing.Ray = None,
    workers: options.Workers = None,
    model: options.Model = None,
    cards: options.CardFiles = None,
    database: options.Database = None,
    since: options.Since = None,
    min_win_rate: options.MinWinRate = None,
    event: options.Event = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Rate a set's cards by how early they are taken, how often they win, or how often they will.

    Example: draftbot ratings SOS --source games

    Example: draftbot ratings SOS --source forecast
    """
    if install and source != Source.FORECAST:
        raise DraftbotError("--install is for --source forecast.")
    if source in (Source.PICKS, Source.GAMES):
        from draftbot.core.files.storage import set_code
        from draftbot.datasets.selection import Filters
        from draftbot.datasets.tables import GAMES, PICKS
        from draftbot.sets.ratings import real_statistics

        code, kind = set_code(code), GAMES if source == Source.GAMES else PICKS
        filters = Filters(since, min_win_rate, event)
        statistics, origin = real_statistics(code, kind, logs or (), filters, cards or ())
        _show_real(code, source, statistics, origin, as_json)
        return
    from draftbot.learning.workers import Workers

    if logs or since or event or min_win_rate is not None:
        raise DraftbotError("logs and their filters are for --source picks or games.")
    context = options.new_resolver(code, model, cards, database).whole_set()
    if source == Source.FORECAST:
        from draftbot.sets.forecasting import forecast_of, forecast_view

        if model or smooth_hands or pilot not in ("learned", "heuristic"):
            raise DraftbotError("--model, --pilot and --smooth-hands are for --source simulation.")
        made = forecast_of(context, games, seed, Workers(workers, ray), install)
        (print_json if as_json else _show_forecast)(forecast_view(context, made))
        return
    from draftbot.drafting.simulation import SimulationConfig
    from draftbot.sets.simulated_ratings import simulated_ratings

    usual = 50_000 if pilot == "learned" else playing.usual_games(pilot, 100_000, 20_000)
    games = usual if games is None else games
    simulation = SimulationConfig(
        games, seed, pilot, smooth_hands is not False, Workers(workers, ray)
    )
    (print_json if as_json else _show_simulated)(simulated_ratings(context, simulation))


def _show_real(
    code: str, source: Source, statistics: "Statistics", origin: str, as_json: bool
) -> None:
    from draftbot.cards.statistics import figures_as_json
    from draftbot.sets.ratings import STORED_FIGURES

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
            [number(real.average_pick, ".2f"), number(real.times_picked or None, ","),
             number(real.average_last_seen, ".2f"), number(real.times_seen or None, ",")]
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
    say(f"\n{credit_for(code) if origin == STORED_FIGURES else CREDIT}")


def _show_simulated(ratings: "SimulatedRatings") -> None:
    rows = (
        [
            row.card,
            percent(row.gih_win_rate),
            span(row.interval),
            f"{row.gih_games:,}",
            row.support.replace("exact", ""),
        ]
        for row in ratings.cards
    )
    print_table(["Card", ">Simulated GIH WR", ">95% interval", ">Games", ""], rows)
    say(
        f"\n{ratings.games:,} games of {ratings.mean_turns:.1f} turns; "
        f"the first player won {percent(ratings.on_play_win_rate)}."
    )
    say("Rates leave out the strength of each deck's colours.")
    say(f"Decks built by {ratings.model}, from boosters made by {ratings.boosters}.")


def _show_forecast(record: "ForecastView") -> None:
    from draftbot.models.forecast.stored import INEXACT

    def figures(row: "CardForecast | PairForecast") -> list[str]:
        return [percent(row.forecast), span(row.interval)]

    print_table(
        ["Card", "Colours", "R", "Grade", ">Forecast GIH WR", ">95% interval"],
        (
            [
                row.card + "*" * (not row.is_exact),
                row.colors,
                rarity_mark(row.rarity),
                row.grade,
                *figures(row),
            ]
            for row in record.cards
        ),
    )
    if not all(row.is_exact for row in record.cards):
        say(f"* {INEXACT}")
    say()
    print_table(
        ["Colours", ">Forecast GIH WR", ">95% interval"],
        ([row.colors, *figures(row)] for row in record.pairs),
    )
    played = f"{record.games:,} simulated games" if record.games else "no simulated games"
    say(f"\nFrom the cards of {record.set} and {played}; no real pick or result of it is used.")
    say(f"The model was fitted to other sets. {CREDIT}")
