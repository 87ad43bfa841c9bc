"""`draftbot lab`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from draftbot.cli import loop, options, playing, race, referee
from draftbot.cli.lab_options import (
    MOST_GAMES,
    Chart,
    Drafters,
    ExperimentOptions,
    First,
    Game,
    GameName,
    Generations,
    LabOptions,
    Pilot,
    Second,
    game_argument,
    with_game_options,
)
from draftbot.cli.output import as_text, print_json, print_table, say
from draftbot.core.words import percent, span

app = Typer(
    help="Experiments: matches, self-play, evolution and card discovery.\n\n"
    "Example: draftbot lab match magic learned heuristic",
    no_args_is_help=True,
    rich_markup_mode=None,
)


class BotGame(StrEnum):
    LOCM = "locm"


class Learner(StrEnum):
    VALUE = "value"
    POLICY = "policy"


class Opponent(StrEnum):
    BEST = "best"
    RANDOM = "random"


_BAR_WIDTH = 16


@app.command()
@with_game_options
@options.with_groups
def match(
    game: Game,
    first: First,
    second: Second,
    games: Annotated[int, Option(min=1, max=MOST_GAMES, help="How many to play.")] = 1000,
    drafters: Drafters = None,
    deck: Annotated[
        str | None, Option("--deck", metavar="DECK", help="A's deck; by default random ones.")
    ] = None,
    against: Annotated[str | None, Option(metavar="DECK", help="B's deck.")] = None,
    *,
    lab: ExperimentOptions,
    game_options: dict[str, Any],
    as_json: options.Json = False,
) -> None:
    """Play two players against each other, swapping seats.

    Example: draftbot lab match magic learned heuristic --set BLB
    """

    game_lab = lab.open(
        game, "match", drafters=drafters, deck=deck, enemy_deck=against, options=game_options
    )
    figures = game_lab.match(first, second, games)
    if as_json:
        print_json(figures)
    else:
        rate = f"{percent(figures['win_rate'])} ({span(figures['interval'])})"
        drafted = f", with decks drafted by {drafters}" if drafters else ""
        say(f"{first} wins {rate} of {games:,} games against {second}{drafted}.")


@app.command()
@with_game_options
@options.with_groups
def show(
    game: Annotated[GameName, game_argument("show")],
    first: First,
    second: Second,
    drafters: Drafters = None,
    *,
    lab: LabOptions,
    game_options: dict[str, Any],
    as_json: options.Json = False,
) -> None:
    """Play one game, and print it move by move.

    Example: draftbot lab show titans learned random --seed 3
    """
    game_lab = lab.open(game, "show", drafters=drafters, workers=1, options=game_options)
    lines = game_lab.transcript(first, second)
    if as_json:
        print_json({"transcript": lines})
    else:
        say("\n".join(lines))


@app.command()
def bot(
    game: Annotated[BotGame, Argument(metavar="GAME", help="locm")],
    player: Annotated[str, Option(help="Who duels: any player of `lab match locm`.")] = "learned",
    drafter: Annotated[str, Option(help="Who picks: any of its drafters.")] = "learned",
    patient: Annotated[
        bool, Option("--patient", help="Ignore the time limits, so that a run is repeatable.")
    ] = False,
    cards: Annotated[Path | None, Option(metavar="FILE", help="Another card table.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Play one game for a CodinGame referee, on standard input and output.

    Example: draftbot lab bot locm --player greedy
    """
    from draftbot.games.locm.players.bot import BotConfig, play

    play(BotConfig(player, drafter, str(cards) if cards else None, seed), patient)


@app.command()
@with_game_options
@options.with_groups
def train(
    game: Game,
    out: Annotated[Path, Option(metavar="DIR", help="Where the network goes.")],
    games: Annotated[int | None, Option(min=1, help="For training; matches come on top.")] = None,
    generations: Generations = None,
    learner: Annotated[
        Learner | None, Option(help="A value network for search, or a policy for each decision.")
    ] = None,
    against: Annotated[Opponent | None, Option(help="Past bests, or the random player.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="Replace a finished network in DIR.")
    ] = False,
    pilot: Pilot = None,
    *,
    lab: ExperimentOptions,
    game_options: dict[str, Any],
    as_json: options.Json = False,
) -> None:
    """Train a player by self-play. The same command resumes an interrupted run.

    Example: draftbot lab train magic --out my-pilot --set SOS
    """
    from draftbot.learning.game_network import Purpose

    game_lab = lab.open(
        game,
        "train",
        games=games,
        generations=generations,
        purpose=learner and Purpose(learner),
        against_random=against and against == Opponent.RANDOM,
        may_replace=replace,
        pilot=pilot,
        options=game_options,
    )
    game_lab.check_training()
    figures = game_lab.train(out)
    if as_json:
        print_json({"out": str(out), **figures})
    else:
        rate = f"{percent(figures['win_rate_vs_random'])} ({span(figures['interval'])})"
        say(f"After {figures['games']:,} games it wins {rate} against random.")
        say(f"{as_text(game_lab.how_to_use(out))} Its learning curve is {out / 'training.png'}.")


@app.command()
@with_game_options
@options.with_groups
def evolve(
    game: Annotated[GameName, game_argument("evolve")],
    pool: Annotated[
        str | None,
        Option("--pool", metavar="POOL", help="Breed from these cards, not a whole set."),
    ] = None,
    pin: playing.Pinned = None,
    ban: playing.Banned = None,
    population: Annotated[int | None, Option(min=2, max=10_000, help="Decks.")] = None,
    generations: Generations = None,
    games: Annotated[
        int | None, Option(min=1, max=100_000, help="For each deck in each generation.")
    ] = None,
    pilot: Pilot = None,
    chart: Chart = None,
    *,
    lab: ExperimentOptions,
    game_options: dict[str, Any],
    as_json: options.Json = False,
) -> None:
    """Breed a deck by playing games.

    Example: draftbot lab evolve magic --set BLB --ban "Fell" --chart shares.png
    """
    from draftbot.cli.report import bred_summary, listed

    sizes = {"population": population, "generations": generations, "games": games}
    game_lab = lab.open(
        game,
        "evolve",
        pool=pool,
        pinned=pin,
        banned=ban,
        pilot=pilot,
        chart=chart,
        options=game_options,
        **sizes,
    )
    figures = game_lab.evolve()
    if as_json:
        print_json(figures)
    else:
        say(f"{listed('Deck', figures['deck'])}\n\n{bred_summary(figures)}")


@app.command()
@with_game_options
@options.with_groups
def discover(
    game: Annotated[GameName, game_argument("discover")],
    games: Annotated[
        int | None, Option(min=2, max=MOST_GAMES, help="For each card, with it and again without.")
    ] = None,
    pilot: Pilot = None,
    chart: Chart = None,
    *,
    lab: ExperimentOptions,
    game_options: dict[str, Any],
    as_json: options.Json = False,
) -> None:
    """Measure what each card adds to winning, by denying it to one side.

    Example: draftbot lab discover magic --set SOS --chart cards.png
    """

    game_lab = lab.open(
        game, "discover", games=games, pilot=pilot, chart=chart, options=game_options
    )
    figures = game_lab.discover()
    if as_json:
        print_json(figures)
        return
    largest = max(abs(row["effect"]) for row in figures["cards"]) or 1
    rows = (
        [
            row["card"],
            f"{row['effect']:+.1%}",
            span(row["interval"], "{:+.1%}".format),
            _bar(row["effect"] / largest) if row["changed_games"] else "changed no result",
        ]
        for row in figures["cards"]
    )
    print_table(["Card", ">Adds", ">95% interval", ""], rows)


def _bar(share: float) -> str:
    return ("+" if share > 0 else "-") * round(_BAR_WIDTH * abs(share))


for command in (loop.loop, race.play, race.export, referee.referee):
    app.command()(command)
